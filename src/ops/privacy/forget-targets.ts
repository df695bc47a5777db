import { UserError } from "../../base/errors";
import type { Memory } from "../../base/memory";
import { GLOBAL_OWNER } from "../../base/passage";
import type { Session } from "../../base/turn";
import { oneLine } from "../../base/wording";
import { memoriesOf, memoryByRowId, memoryOwners } from "../../store/memories";
import { changedMemories, changesOf } from "../../store/memory-changes";
import { versionsOf } from "../../store/memory-versions";
import { loadPassages } from "../../store/passages";
import { sessionsByPrefix } from "../../store/sessions";
import type { App } from "../app";
import { findMemory } from "../memories/reach";

const SHORTEST_ID_PREFIX = 4;

export interface Target {
  session?: Session;
  memory?: Memory;
  turnId?: number;
}

/** What a range of dates and a text select together, in one project or in all. */
export interface Selection {
  projectRowId?: number;
  fromMs: number;
  /** Absent for "until now". */
  toMs?: number;
  matches?: (text: string) => boolean;
}

/** A session's id, a memory's title or id, or a hit's id, which stands for its whole turn. */
export function targetOf(app: App, id: string): Target {
  const sessions = id.length >= SHORTEST_ID_PREFIX ? sessionsByPrefix(app.db, id) : [];
  const memory = findMemory(app, id);
  const targets = [
    ...sessions.map((session) => ({ session })),
    ...(memory ? [{ memory }] : []),
    ...hitOf(app, id),
  ];
  if (targets.length === 1) return targets[0]!;
  const quoted = JSON.stringify(oneLine(id, 80));
  throw targets.length > 1
    ? new UserError(`${quoted} could mean more than one thing.`, { remedy: "Give the whole id." })
    : new UserError(`No session, memory or hit goes by ${quoted}.`, {
        remedy: "`keepsake sessions` and `keepsake search` show ids. To forget text, use --matching.",
      });
}

/** A merge copies text, so the memory that was merged away and the one that took it in are erased together. */
export function withMerged(app: App, named: readonly Memory[]): Memory[] {
  const byRowId = new Map(named.map((memory) => [memory.rowId, memory]));
  for (const rowId of byRowId.keys()) {
    for (const { id, action, undone } of changesOf(app.db, rowId)) {
      if (action !== "merge" || undone) continue;
      const pair = changedMemories(app.db, id)
        .slice(0, 2)
        .map((each) => memoryByRowId(app.db, each.rowId)!);
      if (pair[1]?.status !== "merged" || !pair.some((memory) => memory.rowId === rowId)) continue;
      for (const memory of pair) byRowId.set(memory.rowId, memory);
    }
  }
  return [...byRowId.values()];
}

export function isWithin({ fromMs, toMs = Infinity }: Selection, atMs: number): boolean {
  return atMs >= fromMs && atMs <= toMs;
}

/** By date, those that were first stored then. By text, also global ones and those that once held it. */
export function memoriesToForget(app: App, selection: Selection): Memory[] {
  const { projectRowId, matches } = selection;
  const owners =
    projectRowId === undefined ? memoryOwners(app.db) : [projectRowId, ...(matches ? [GLOBAL_OWNER] : [])];
  const holdsText = (memory: Memory): boolean =>
    !matches ||
    versionsOf(app.db, memory.rowId).some(({ title, content, aliases, tags }) =>
      [title, content, ...aliases, ...tags].some(matches),
    );
  return memoriesOf(app.db, owners, ["active", "archived", "merged", "undone"]).filter(
    (memory) => isWithin(selection, memory.createdAtMs) && holdsText(memory),
  );
}

function hitOf(app: App, id: string): Target[] {
  const [passage] = /^p\d{1,15}$/.test(id) ? loadPassages(app.db, [Number(id.slice(1))]) : [];
  if (!passage) return [];
  if (passage.shelf.kind === "sessions") return [{ turnId: passage.turnId }];
  if (passage.shelf.kind === "memories") return [{ memory: memoryByRowId(app.db, passage.sourceId) }];
  throw new UserError(`${id} is part of a note, and keepsake never changes your notes.`, {
    remedy: "Edit or delete the file; the index follows.",
  });
}
