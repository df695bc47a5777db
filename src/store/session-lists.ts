import type { Database } from "bun:sqlite";

import { MINUTE_MS } from "../base/dates";
import type { Session } from "../base/turn";
import { SESSION_COLUMNS, toSession } from "./sessions";

/** Scripted, or a question or two that changed nothing. */
const SLIGHT = `(scripted OR (edit_count = 0 AND prompt_count <= 2 AND active_at_ms - started_at_ms < ${3 * MINUTE_MS}))`;

export interface Standpoint {
  projectRowId: number;
  folder: string;
  branch?: string;
  /** A session of this folder that was cleared since then comes first. */
  clearedSinceMs?: number;
}

/** The likeliest to be carried on first: real work, then just cleared, this branch, this worktree, the latest. */
export function sessionsToResume(db: Database, from: Standpoint, limit: number): Session[] {
  return db
    .query(
      `SELECT ${SESSION_COLUMNS} FROM sessions WHERE project_row_id = ?1 AND last_turn_id > 0
       ORDER BY scripted, ${SLIGHT}, iif(cleared AND folder = ?2 AND ended_at_ms >= ?4, ended_at_ms, 0) DESC,
         iif(branch = ?3, 1, 0) DESC, folder = ?2 DESC, active_at_ms DESC
       LIMIT ?5`,
    )
    .all(from.projectRowId, from.folder, from.branch ?? null, from.clearedSinceMs ?? null, limit)
    .map(toSession);
}

/** Newest first. A negative limit gives them all. */
export function realSessions(db: Database, projectRowId: number, limit: number): Session[] {
  return db
    .query(
      `SELECT ${SESSION_COLUMNS} FROM sessions WHERE project_row_id = ? AND last_turn_id > 0 AND NOT ${SLIGHT}
       ORDER BY active_at_ms DESC LIMIT ?`,
    )
    .all(projectRowId, limit)
    .map(toSession);
}

/** Newest first. */
export function clearedSessions(db: Database, projectRowId: number, sinceMs: number): Session[] {
  return db
    .query(
      `SELECT ${SESSION_COLUMNS} FROM sessions
       WHERE project_row_id = ? AND cleared AND ended_at_ms >= ? AND last_turn_id > 0 ORDER BY ended_at_ms DESC`,
    )
    .all(projectRowId, sinceMs)
    .map(toSession);
}

/** Those of which no end has been seen, newest first. */
export function unendedSessions(db: Database, projectRowId: number, activeSinceMs: number): Session[] {
  return db
    .query(
      `SELECT ${SESSION_COLUMNS} FROM sessions
       WHERE project_row_id = ? AND active_at_ms >= ? AND last_turn_id > 0 AND pid IS NOT NULL ORDER BY active_at_ms DESC`,
    )
    .all(projectRowId, activeSinceMs)
    .map(toSession);
}

/** The latest first. */
export function lastEditedFiles(db: Database, sessionRowId: number, limit: number): string[] {
  return db
    .query<{ text: string }, [number, number]>(
      `SELECT text FROM (SELECT id, text FROM turns WHERE session_row_id = ? AND +kind = 'edit' ORDER BY id DESC LIMIT 100)
       GROUP BY text ORDER BY max(id) DESC LIMIT ?`,
    )
    .all(sessionRowId, limit)
    .map(({ text }) => text);
}

export interface SessionFilter {
  /** Absent for every project. */
  projectRowId?: number;
  sinceMs?: number;
  untilMs?: number;
  branch?: string;
}

export function pageOfSessions(
  db: Database,
  filter: SessionFilter,
  limit: number,
  offset: number,
): { sessions: Session[]; total: number } {
  const matching = `FROM sessions WHERE last_turn_id > 0 AND active_at_ms BETWEEN ?2 AND ?4 AND (?3 IS NULL OR branch = ?3)
    AND ${filter.projectRowId === undefined ? "?1 IS NULL" : "project_row_id = ?1"}`;
  const values = [
    filter.projectRowId ?? null,
    filter.sinceMs ?? 0,
    filter.branch ?? null,
    filter.untilMs ?? Number.MAX_SAFE_INTEGER,
  ];
  return {
    sessions: db
      .query(
        `SELECT ${SESSION_COLUMNS} ${matching} ORDER BY active_at_ms DESC, row_id DESC LIMIT ?5 OFFSET ?6`,
      )
      .all(...values, limit, offset)
      .map(toSession),
    total: db.query<{ total: number }, typeof values>(`SELECT count(*) AS total ${matching}`).get(...values)!
      .total,
  };
}
