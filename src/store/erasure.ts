/** The queries behind `forget` and new redaction rules, which go over every stored turn. */
import type { Database } from "bun:sqlite";

import type { Session, StoredTurn } from "../base/turn";
import { SESSION_COLUMNS, toSession } from "./sessions";

/** Also those that hold no turn. */
export function sessionsIn(db: Database, projectRowId: number | undefined): Session[] {
  return db
    .query(
      `SELECT ${SESSION_COLUMNS} FROM sessions WHERE ?1 IS NULL OR project_row_id = ?1 ORDER BY started_at_ms`,
    )
    .all(projectRowId ?? null)
    .map(toSession);
}

/** The sessions that own or share any of these turns. */
export function sessionsHolding(db: Database, turnIds: readonly number[]): Session[] {
  return db
    .query(
      `WITH chosen AS (SELECT value FROM json_each(?))
       SELECT ${SESSION_COLUMNS} FROM sessions WHERE row_id IN (
         SELECT session_row_id FROM turns WHERE id IN chosen
         UNION SELECT session_row_id FROM shared_turns WHERE turn_id IN chosen)`,
    )
    .all(JSON.stringify(turnIds))
    .map(toSession);
}

export function replaceTurnText(db: Database, { id, text, detail }: StoredTurn): void {
  db.query("UPDATE turns SET text = ?, detail = ? WHERE id = ?").run(text, detail ?? null, id);
}
