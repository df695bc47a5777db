import type { Database } from "bun:sqlite";

import { type MemoryDraft, nameKey } from "../../base/memory";
import { memoryByName } from "../../store/memories";
import { followsTeamFile } from "../../store/team";
import { withFreeNames } from "../memories/text";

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
  const claimed = new Set<string>();
  const renamed = new Map<string, MemoryDraft>();
  const byAge = [...contenders.values()].sort(
    (a, b) => a.createdAtMs - b.createdAtMs || (a.id < b.id ? -1 : 1),
  );
  for (const memory of byAge.filter(({ status }) => status === "active")) {
    const claim = (name: string): string => `${memory.ownerId} ${nameKey(name)}`;
    const free = withFreeNames(memory, (name) => {
      const holder = memoryByName(db, memory.ownerId, name);
      return claimed.has(claim(name)) || (holder !== undefined && !contenders.has(holder.id));
    });
    for (const name of [free.title, ...free.aliases]) claimed.add(claim(name));
    if (free.title !== memory.title || free.aliases.length < memory.aliases.length)
      renamed.set(memory.id, free);
  }
  return renamed;
}
