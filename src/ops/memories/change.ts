/** The one way that memories change, so that every change can be undone. */
import { UserError } from "../../base/errors";
import {
  type Caller,
  distinctLinks,
  type Memory,
  type MemoryDraft,
  type MemoryText,
} from "../../base/memory";
import { write } from "../../store/database";
import { recordChange } from "../../store/memory-changes";
import { type MemoryWrite, writeMemories } from "../../store/memory-writes";
import { type App, requireWritable } from "../app";
import { activeHold } from "../privacy/holds";
import { writeThrough } from "../team/write-out";

/** Like a model's change, these can put text into a shared memory that was not meant for the team. */
const WAITS_TO_BE_SHARED = ["memorize", "merge", "import"];

export interface Changed {
  /** As they are now, in the order planned. */
  memories: Memory[];
  /** What `undo` takes, such as `c12`. Absent when all was already so. */
  change?: string;
}

/** `plan` runs inside the transaction, so what it reads is still true when it is written. */
export function changeMemories(app: App, action: string, caller: Caller, plan: () => MemoryWrite[]): Changed {
  requireWritable(app);
  if (caller === "model" && activeHold(app)) {
    throw new UserError("The user has paused or excluded this project, so nothing is stored.", {
      remedy: "Carry on without it, or ask the user to store it with the keepsake command.",
    });
  }
  const projectRowId = app.project.rowId;
  let writes: MemoryWrite[] = [];
  const done = write(app.db, () => {
    const planned = plan();
    writes = planned.filter(({ before, after }) => !Bun.deepEquals(before, after));
    const written = writeMemories(app.db, writes);
    const byId = new Map(written.map((memory) => [memory.id, memory]));
    const memories = planned.map(({ before, after }) => byId.get(after.id) ?? before!);
    if (writes.length === 0) return { memories };
    const changed = written.map(({ rowId }, at) => ({ rowId, before: writes[at]!.before }));
    const changeId = recordChange(app.db, { action, caller, projectRowId, atMs: Date.now() }, changed);
    return { memories, change: changeName(changeId) };
  });
  if (caller === "person" && !WAITS_TO_BE_SHARED.includes(action)) writeThrough(app, writes);
  return done;
}

export function changeName(changeId: number): string {
  return `c${changeId}`;
}

export function newMemory(text: MemoryText, ownerId: number, author: Memory["author"]): MemoryDraft {
  const nowMs = Date.now();
  return {
    ...text,
    id: crypto.randomUUID(),
    ownerId,
    status: "active",
    pinned: false,
    team: false,
    author,
    createdAtMs: nowMs,
    updatedAtMs: nowMs,
    usefulCount: 0,
    notUsefulCount: 0,
    recallCount: 0,
    links: [],
  };
}

/** Dates the memory anew if `changes` make a difference. `author` counts only when the content changes. */
export function revise(
  before: Memory,
  changes: Partial<MemoryDraft>,
  author?: Memory["author"],
): MemoryWrite {
  const after = { ...before, ...changes, links: distinctLinks(before.id, changes.links ?? before.links) };
  if (Bun.deepEquals(before, after)) return { before, after };
  if (author && after.content !== before.content) after.author = author;
  return { before, after: { ...after, updatedAtMs: laterThan(before.updatedAtMs) } };
}

/** Import goes by these dates, so one never runs backwards, whatever the clock does. */
export function laterThan(atMs: number): number {
  return Math.max(Date.now(), atMs + 1);
}
