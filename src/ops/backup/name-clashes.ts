import type { Database } from "bun:sqlite";

import type { MemoryDraft } from "../../base/memory";
import { memoryByName } from "../../store/memories";
import { followsTeamFile } from "../../store/team";
import { claimNames } from "../memories/upkeep";

/**
 * The memories, arriving or stored, that must give up a name, as they are without it and by id. The older one
 * keeps it, so that every machine decides the same.
 */
export function renamings(
  db: Database,
  arriving: readonly { after: MemoryDraft }[],
): Map<string, MemoryDraft> {
  const contenders = new Map(arriving.map(({ after }) => [after.id, after]));
  for (const { after } of arriving) {
    if (after.status !== "active") continue;
    for (const name of [after.title, ...after.aliases]) {
      const holder = memoryByName(db, after.ownerId, name);
      if (holder && !contenders.has(holder.id) && !followsTeamFile(db, holder))
        contenders.set(holder.id, holder);
    }
  }
  const byAge = [...contenders.values()].sort(
    (a, b) => a.createdAtMs - b.createdAtMs || (a.id < b.id ? -1 : 1),
  );
  const renamed = claimNames(db, byAge).filter(
    (free, at) => free.title !== byAge[at]!.title || free.aliases.length < byAge[at]!.aliases.length,
  );
  return new Map(renamed.map((free) => [free.id, free]));
}
