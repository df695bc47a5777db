/** What `status` and `doctor` ask of the store. */
import type { Database } from "bun:sqlite";

import type { Kind, Shelf } from "../base/passage";
import { fromRow } from "./rows";
import { kindCode, shelfKey, SHELVES_PER_OWNER } from "./shelves";

export interface SessionTotals {
  sessions: number;
  projects: number;
  firstAtMs?: number;
  lastAtMs?: number;
}

/** Of one project, or of all. */
export function sessionTotals(db: Database, projectRowId?: number): SessionTotals {
  return fromRow(
    db
      .query(
        `SELECT count(*) AS sessions, count(DISTINCT project_row_id) AS projects,
           min(started_at_ms) AS firstAtMs, max(active_at_ms) AS lastAtMs
         FROM sessions WHERE last_turn_id > 0 AND (?1 IS NULL OR project_row_id = ?1)`,
      )
      .get(projectRowId ?? null),
  );
}

export function countTurns(db: Database): number {
  return db.query<{ count: number }, []>("SELECT count(*) AS count FROM turns").get()!.count;
}

/** How many notes or memories can be found: on these shelves, or on any. */
export function countSources(db: Database, kind: Kind, shelves?: readonly Shelf[]): number {
  return db
    .query<{ count: number }, [number, string | null]>(
      `SELECT count(DISTINCT source_id) AS count FROM passages
       WHERE shelf % ${SHELVES_PER_OWNER} = ?1 AND (?2 IS NULL OR shelf IN (SELECT value FROM json_each(?2)))`,
    )
    .get(kindCode(kind), shelves ? JSON.stringify(shelves.map(shelfKey)) : null)!.count;
}
