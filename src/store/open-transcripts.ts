import type { Database } from "bun:sqlite";

import { DAY_MS } from "../base/dates";
import { fromRow } from "./rows";

const ACTIVE_MS = 2 * DAY_MS;

export interface OpenTranscript {
  sessionId: string;
  agent: string;
  cwd: string;
  transcriptPath?: string;
}

export function saveOpenTranscript(db: Database, sessionRowId: number, path: string | undefined): void {
  db.query("INSERT OR REPLACE INTO open_transcripts VALUES (?, ?)").run(sessionRowId, path ?? null);
}

/** Of a project's latest sessions that have not ended, newest first. */
export function openTranscripts(db: Database, projectRowId: number, limit: number): OpenTranscript[] {
  return db
    .query(
      `SELECT id AS sessionId, agent, folder AS cwd, path AS transcriptPath
       FROM (SELECT * FROM sessions WHERE project_row_id = ? ORDER BY active_at_ms DESC LIMIT ?)
       JOIN open_transcripts ON session_row_id = row_id WHERE ended_at_ms IS NULL`,
    )
    .all(projectRowId, limit)
    .map((row) => fromRow<OpenTranscript>(row));
}

/** The folders that sessions have run in lately, and those whose history a hook had no time to read. */
export function activeFolders(db: Database): { folder: string; projectRowId: number }[] {
  return db
    .query<{ folder: string; projectRowId: number }, [number]>(
      `SELECT folder, project_row_id AS projectRowId FROM sessions WHERE active_at_ms > ?
       UNION SELECT worktree, project_row_id FROM histories WHERE slow_head IS NOT NULL`,
    )
    .all(Date.now() - ACTIVE_MS);
}
