/** What forgetting, new redaction rules and joining projects do to memories. None of it can be undone. */
import type { Database } from "bun:sqlite";

import { isSameText, type MemoryDraft, nameKey, STATUSES } from "../../base/memory";
import type { Redact } from "../../base/redacted";
import { memoriesOf, memoryByName, memoryByRowId } from "../../store/memories";
import { moveChanges } from "../../store/memory-changes";
import { everyVersion, putVersion } from "../../store/memory-versions";
import { type MemoryWrite, writeMemories } from "../../store/memory-writes";
import { cleanText, withFreeNames } from "./text";

/** Rewrites every version of the memories of `owners`, or of all, and gives how many memories that changed. */
export function redactMemories(db: Database, redact: Redact, owners?: readonly number[]): number {
  const altered = [];
  for (const version of everyVersion(db)) {
    const text = cleanText(redact, version);
    if (!isSameText(version, text))
      altered.push({ ...version, ...text, title: text.title || redact("[redacted]") });
  }
  const rowIds = new Set<number>();
  for (const version of altered) {
    const before = memoryByRowId(db, version.memoryRowId)!;
    if (owners && !owners.includes(before.ownerId)) continue;
    rowIds.add(before.rowId);
    putVersion(db, version);
    if (version.version !== before.version) continue;
    const after = freeOfClashes(db, memoryByRowId(db, before.rowId)!);
    putVersion(db, { ...version, title: after.title, aliases: after.aliases });
    writeMemories(db, [{ before, after, version: before.version }]);
  }
  return rowIds.size;
}

/** A title that the other project already has is numbered. */
export function moveMemories(db: Database, fromProjectRowId: number, toProjectRowId: number): void {
  for (const before of memoriesOf(db, [fromProjectRowId], STATUSES)) {
    writeMemories(db, [{ before, after: freeOfClashes(db, { ...before, ownerId: toProjectRowId }) }]);
  }
  moveChanges(db, fromProjectRowId, toProjectRowId);
}

/** Numbers its title and drops its aliases where another active memory of its owner has them. */
export function freeOfClashes(db: Database, memory: MemoryDraft): MemoryDraft {
  if (memory.status !== "active") return memory;
  return withFreeNames(memory, (name) => (memoryByName(db, memory.ownerId, name) ?? memory).id !== memory.id);
}

/** The same for memories that are written together, between which a name may pass. Changes each `after`. */
export function settleNames(
  db: Database,
  writes: readonly MemoryWrite[],
  isReserved?: (name: string) => boolean,
): void {
  const holds = ({ before, after }: MemoryWrite): number =>
    Number(before?.status === "active" && before.title === after.title);
  // Those that have their title already come first, so that they keep it.
  const ordered = writes.toSorted((a, b) => holds(b) - holds(a));
  const drafts = ordered.map(({ after }) => after);
  for (const [at, free] of claimNames(db, drafts, isReserved).entries()) ordered[at]!.after = free;
}

/** Gives each draft with names that no earlier one has claimed, and that no other stored memory has. */
export function claimNames(
  db: Database,
  drafts: readonly MemoryDraft[],
  isReserved?: (name: string) => boolean,
): MemoryDraft[] {
  const ids = new Set(drafts.map(({ id }) => id));
  const claimed = new Set<string>();
  return drafts.map((draft) => {
    if (draft.status !== "active") return draft;
    const keyOf = (name: string): string => `${draft.ownerId} ${nameKey(name)}`;
    const free = withFreeNames(draft, (name) => {
      if (claimed.has(keyOf(name))) return true;
      const holder = memoryByName(db, draft.ownerId, name);
      return holder ? !ids.has(holder.id) : (isReserved?.(name) ?? false);
    });
    for (const name of [free.title, ...free.aliases]) claimed.add(keyOf(name));
    return free;
  });
}
