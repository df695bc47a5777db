import type { Database } from "bun:sqlite";

import type { Session } from "../base/turn";
import { fromRow } from "./rows";

export const SESSION_COLUMNS = `row_id AS rowId, id, agent, project_row_id AS projectRowId, folder, branch, title,
  started_at_ms AS startedAtMs, active_at_ms AS activeAtMs, last_turn_id AS lastTurnId,
  prompt_count AS promptCount, edit_count AS editCount, scripted, pid, ended_at_ms AS endedAtMs, cleared, withheld`;

export function toSession(row: unknown): Session {
  return fromRow<Session>(row, ["scripted", "cleared", "withheld"]);
}

/** Also finds a session that has started but holds no turn yet. */
export function sessionById(db: Database, id: string): Session | undefined {
  const row = db.query(`SELECT ${SESSION_COLUMNS} FROM sessions WHERE id = ?`).get(id);
  return row ? toSession(row) : undefined;
}

export function sessionByRowId(db: Database, rowId: number): Session | undefined {
  const row = db.query(`SELECT ${SESSION_COLUMNS} FROM sessions WHERE row_id = ?`).get(rowId);
  return row ? toSession(row) : undefined;
}

/** In every project, newest first. */
export function sessionsByPrefix(db: Database, prefix: string): Session[] {
  return db
    .query(
      `SELECT ${SESSION_COLUMNS} FROM sessions
       WHERE id >= ?1 AND id < ?1 || char(1114111) AND last_turn_id > 0 ORDER BY active_at_ms DESC`,
    )
    .all(prefix)
    .map(toSession);
}

export type NewSession = Pick<Session, "id" | "agent" | "projectRowId" | "folder" | "startedAtMs">;

/** A session that is already there keeps its project. */
export function ensureSession(db: Database, session: NewSession): Session {
  db.query(
    `INSERT OR IGNORE INTO sessions (id, agent, project_row_id, folder, started_at_ms, active_at_ms)
     VALUES (?1, ?2, ?3, ?4, ?5, ?5)`,
  ).run(session.id, session.agent, session.projectRowId, session.folder, session.startedAtMs);
  return sessionById(db, session.id)!;
}

/** Saves every field that can change. Call it in the transaction that read the session. */
export function updateSession(db: Database, session: Session): void {
  db.query(
    `UPDATE sessions SET branch = ?, title = ?, started_at_ms = ?, active_at_ms = ?, last_turn_id = ?,
       prompt_count = ?, edit_count = ?, scripted = ?, pid = ?, ended_at_ms = ?, cleared = ?, withheld = ?
     WHERE row_id = ?`,
  ).run(
    session.branch ?? null,
    session.title ?? null,
    session.startedAtMs,
    session.activeAtMs,
    session.lastTurnId,
    session.promptCount,
    session.editCount,
    session.scripted,
    session.pid ?? null,
    session.endedAtMs ?? null,
    session.cleared,
    session.withheld,
    session.rowId,
  );
}

export function deleteSession(db: Database, rowId: number): void {
  db.query("DELETE FROM sessions WHERE row_id = ?").run(rowId);
}

/** Sessions that were opened and left without a word. */
export function deleteEmptySessions(db: Database, startedBeforeMs: number): void {
  db.query("DELETE FROM sessions WHERE last_turn_id = 0 AND NOT withheld AND started_at_ms < ?").run(
    startedBeforeMs,
  );
}
