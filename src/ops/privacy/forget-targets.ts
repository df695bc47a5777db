import { UserError } from "../../base/errors";
import { type Memory, nameKey, STATUSES } from "../../base/memory";
import { GLOBAL_OWNER } from "../../base/passage";
import type { Session } from "../../base/turn";
import { oneLine } from "../../base/wording";
import { memoriesOf, memoryByRowId, memoryOwners } from "../../store/memories";
import { versionsOf } from "../../store/memory-versions";
import { loadPassages } from "../../store/passages";
import { sessionsByPrefix } from "../../store/sessions";
import { isTeammates } from "../../store/team";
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

/**
 * A merge copies text, so the memory that was merged away and the one that took it in are erased together.
 * It goes by their texts, because the merge may have been made on another machine.
 */
export function withMerged({ db }: App, named: readonly Memory[]): Memory[] {
  if (named.length === 0) return [];
  const stored = memoriesOf(db, memoryOwners(db), STATUSES);
  const tookIn = (kept: Memory, gone: Memory): boolean =>
    gone.status === "merged" &&
    versionsOf(db, kept.rowId).some(
      ({ aliases, content }) =>
        aliases.map(nameKey).includes(nameKey(gone.title)) && content.includes(gone.content),
    );
  const byRowId = new Map(named.map((memory) => [memory.rowId, memory]));
  for (const memory of byRowId.values())
    for (const other of stored)
      if (tookIn(memory, other) || tookIn(other, memory)) byRowId.set(other.rowId, other);
  return [...byRowId.values()];
}

export function isWithin({ fromMs, toMs = Infinity }: Selection, atMs: number): boolean {
  return atMs >= fromMs && atMs <= toMs;
}

/**
 * By date, those that were first stored then, but no teammate's, whose date is only that of a pull. By text,
 * also global ones and those that once held it.
 */
export function memoriesToForget(app: App, selection: Selection): Memory[] {
  const { projectRowId, matches, fromMs, toMs } = selection;
  const byDateAlone = !matches && (fromMs > 0 || toMs !== undefined);
  const owners =
    projectRowId === undefined ? memoryOwners(app.db) : [projectRowId, ...(matches ? [GLOBAL_OWNER] : [])];
  const holdsText = (memory: Memory): boolean =>
    !matches ||
    versionsOf(app.db, memory.rowId).some(({ title, content, aliases, tags }) =>
      [title, content, ...aliases, ...tags].some(matches),
    );
  return memoriesOf(app.db, owners, STATUSES).filter(
    (memory) =>
      isWithin(selection, memory.createdAtMs) &&
      holdsText(memory) &&
      !(byDateAlone && isTeammates(app.db, memory)),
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
