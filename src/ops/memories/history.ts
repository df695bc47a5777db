import { UserError } from "../../base/errors";
import { type Caller, type Memory, shortId } from "../../base/memory";
import { memoryByRowId } from "../../store/memories";
import { type Change, changedMemories, changesIn, changesOf } from "../../store/memory-changes";
import { type MemoryVersion, versionsOf } from "../../store/memory-versions";
import type { App } from "../app";
import { type Changed, changeMemories, changeName, revise } from "./change";
import { requireActive, requireMemory } from "./reach";
import { cleanText } from "./text";

export interface ChangeSummary {
  /** What `undo` takes. */
  change: string;
  action: string;
  atMs: number;
  caller: Caller;
  undone: boolean;
  /** Of the first memory that it changed. */
  title: string;
  memoryCount: number;
}

export interface History {
  memory: Memory;
  /** Both latest first. The current version is the one that `memory.version` names. */
  versions: MemoryVersion[];
  changes: ChangeSummary[];
}

export function history(app: App, reference: string): History {
  const memory = requireMemory(app, reference);
  const changes = changesOf(app.db, memory.rowId).map((change) => summarise(app, change));
  return { memory, versions: versionsOf(app.db, memory.rowId), changes };
}

/** Those made in this project, latest first. */
export function recentChanges(app: App, limit: number): ChangeSummary[] {
  return changesIn(app.db, app.project.rowId, limit).map((change) => summarise(app, change));
}

/** The earlier text becomes a new version, so this can be undone too. */
export function restoreVersion(app: App, reference: string, version: number): Changed {
  return changeMemories(app, "restore", "person", () => {
    const memory = requireActive(app, reference);
    const earlier = versionsOf(app.db, memory.rowId).find((each) => each.version === version);
    if (earlier) return [revise(memory, cleanText(app.redact, earlier), earlier.author)];
    throw new UserError("That memory has no such version.", {
      remedy: `See \`keepsake history ${shortId(memory)}\`.`,
    });
  });
}

export function summarise(app: App, { id, action, atMs, caller, undone }: Change): ChangeSummary {
  const changed = changedMemories(app.db, id);
  const { title } = memoryByRowId(app.db, changed[0]!.rowId)!;
  return { change: changeName(id), action, atMs, caller, undone, title, memoryCount: changed.length };
}
