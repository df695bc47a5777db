import { UserError } from "../../base/errors";
import { type Memory, shortId } from "../../base/memory";
import { write } from "../../store/database";
import { readLedger } from "../../store/ledger";
import { memoryByRowId } from "../../store/memories";
import {
  type Change,
  changeById,
  changedMemories,
  type ChangedMemory,
  changesOf,
  lastStandingChangeIn,
  markUndone,
} from "../../store/memory-changes";
import { versionsOf } from "../../store/memory-versions";
import { type MemoryWrite, writeMemories } from "../../store/memory-writes";
import { type App, requireWritable } from "../app";
import { writeThrough } from "../team/write-out";
import { changeName } from "./change";
import { type ChangeSummary, summarise } from "./history";
import { requireMemory } from "./reach";

/** Takes back a change such as `c12`, a memory's last change, or the last one made in this project. */
export function undo(app: App, reference?: string): ChangeSummary & { memories: Memory[] } {
  requireWritable(app);
  const projectRowId = app.project.rowId;
  const { tombstones } = readLedger(app.paths);
  let writes: MemoryWrite[] = [];
  const undone = write(app.db, () => {
    const change = reference ? changeMeant(app, reference) : lastStandingChangeIn(app.db, projectRowId);
    if (!change || change.undone) {
      throw new UserError(
        change ? `${changeName(change.id)} is already undone.` : "There is nothing to undo.",
        {
          remedy: "See `keepsake history` for what has changed.",
        },
      );
    }
    writes = changedMemories(app.db, change.id)
      .map((changed) => reversal(app, change, changed, tombstones))
      .filter(({ after }) => !tombstones.has(after.id));
    const memories = writeMemories(app.db, writes);
    markUndone(app.db, change.id);
    return { ...summarise(app, { ...change, undone: true }), memories };
  });
  writeThrough(app, writes);
  return undone;
}

function changeMeant(app: App, reference: string): Change | undefined {
  // Seven digits would be the short id of a memory.
  const numbered = /^c\d{1,6}$/.test(reference) ? changeById(app.db, Number(reference.slice(1))) : undefined;
  return numbered ?? lastStandingChangeOf(app, requireMemory(app, reference));
}

function lastStandingChangeOf(app: App, memory: Memory): Change | undefined {
  return changesOf(app.db, memory.rowId).find((change) => !change.undone);
}

function reversal(
  app: App,
  change: Change,
  changed: ChangedMemory,
  tombstones: ReadonlySet<string>,
): MemoryWrite {
  const memory = memoryByRowId(app.db, changed.rowId)!;
  const last = lastStandingChangeOf(app, memory)!;
  if (last.id !== change.id) {
    throw new UserError(
      `"${memory.title}" has changed since ${changeName(change.id)}, so nothing was undone.`,
      {
        remedy: `Undo ${changeName(last.id)} (${last.action}) first, or restore a version from \`keepsake history ${shortId(memory)}\`.`,
      },
    );
  }
  const state = changed.before;
  // Only `forget` erases, so a memory whose making is undone is put out of sight.
  if (!state) return { before: memory, after: { ...memory, status: "undone" } };
  const { title, content, aliases, tags } = versionsOf(app.db, memory.rowId).find(
    (each) => each.version === state.version,
  )!;
  const links = state.links.filter((link) => !tombstones.has(link.targetId));
  // Sharing is not one of the changes, and a shared memory stays in its project.
  const sharing = memory.team ? { team: true, ownerId: memory.ownerId } : { team: false };
  return {
    before: memory,
    after: { ...memory, ...state, ...sharing, title, content, aliases, tags, links },
    version: state.version,
  };
}
