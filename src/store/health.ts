/** What `status` and `doctor` ask of the store. */
import type { Database } from "bun:sqlite";

import { fromRow } from "./rows";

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
