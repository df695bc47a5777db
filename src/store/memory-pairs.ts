/** What the search for duplicates reads and keeps. */
import type { Database } from "bun:sqlite";

import { writeFact } from "./database";

/** The current version of each active memory by its row id, the latest changed first. */
export function activeVersions(db: Database, ownerId: number): Map<number, number> {
  const rows = db
    .query(
      "SELECT row_id, version FROM memories WHERE owner_id = ? AND status = 'active' ORDER BY updated_at_ms DESC",
    )
    .values(ownerId);
  return new Map(rows as [number, number][]);
}

export function setApart(db: Database, oneId: string, otherId: string): void {
  writeFact(db, `apart ${oneId} ${otherId}`, "");
}

/** `related` links form by themselves. Any other was made by someone who saw two memories. */
export function pairsSetApart(db: Database): (oneId: string, otherId: string) => boolean {
  const rows = db
    .query(
      `SELECT name FROM facts WHERE name GLOB 'apart *' UNION ALL
       SELECT 'apart ' || id || ' ' || target_id FROM memory_links CROSS JOIN memories ON row_id = source_row_id
       WHERE type != 'related'`,
    )
    .values();
  const names = new Set(rows.flat());
  return (oneId, otherId) => names.has(`apart ${oneId} ${otherId}`) || names.has(`apart ${otherId} ${oneId}`);
}
