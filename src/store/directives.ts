import type { Database } from "bun:sqlite";

import type { Redacted } from "../base/redacted";

export type SuggestionState = "new" | "told" | "accepted" | "dismissed";

export interface Quote {
  text: Redacted;
  session: string;
  atMs: number;
}

export interface StoredDirective {
  turnId: number;
  groupId: number;
  text: Redacted;
  vector: Int8Array;
}

const WITH_SESSIONS =
  "directives AS d JOIN turns AS t ON t.id = turn_id JOIN sessions AS s ON s.row_id = session_row_id";

/** What people typed, leaving out scripts, which repeat themselves by nature. */
export function promptsAfter(
  db: Database,
  turnId: number,
  limit: number,
): { turnId: number; projectRowId: number; text: Redacted }[] {
  return db
    .query<{ turnId: number; projectRowId: number; text: Redacted }, [number, number]>(
      `SELECT t.id AS turnId, project_row_id AS projectRowId, text
       FROM turns AS t CROSS JOIN sessions ON row_id = session_row_id
       WHERE t.id > ? AND kind = 'prompt' AND NOT scripted ORDER BY t.id LIMIT ?`,
    )
    .all(turnId, limit);
}

/** The latest of a project. */
export function directivesOf(db: Database, projectRowId: number, limit: number): StoredDirective[] {
  return db
    .query<Omit<StoredDirective, "vector"> & { vector: Uint8Array }, [number, number]>(
      `SELECT turn_id AS turnId, group_id AS groupId, d.text, vector FROM ${WITH_SESSIONS}
       WHERE project_row_id = ? ORDER BY t.at_ms DESC LIMIT ?`,
    )
    .all(projectRowId, limit)
    .map((row) => ({ ...row, vector: new Int8Array(row.vector) }));
}

export function unusedGroupId(db: Database): number {
  return db
    .query<{ id: number }, []>(
      `SELECT 1 + max(coalesce((SELECT max(group_id) FROM directives), 0), coalesce((SELECT max(group_id) FROM suggestions), 0)) AS id`,
    )
    .get()!.id;
}

/** Does nothing when the words have been forgotten since they were read. */
export function insertDirective(db: Database, { turnId, groupId, text, vector }: StoredDirective): void {
  db.query("INSERT INTO directives SELECT id, ?2, ?3, ?4 FROM turns WHERE id = ?1 AND instr(text, ?3)").run(
    turnId,
    groupId,
    text,
    vector,
  );
}

/** Newest first, one for each session. */
export function quotesOf(db: Database, groupId: number, projectRowId: number): Quote[] {
  return db
    .query<Quote, [number, number]>(
      `SELECT d.text, s.id AS session, max(t.at_ms) AS atMs FROM ${WITH_SESSIONS}
       WHERE group_id = ? AND +project_row_id = ? GROUP BY s.id ORDER BY atMs DESC`,
    )
    .all(groupId, projectRowId);
}

/** A group that is there already keeps its state. */
export function addSuggestion(db: Database, groupId: number, state: SuggestionState): void {
  db.query("INSERT OR IGNORE INTO suggestions VALUES (?, ?)").run(groupId, state);
}

export function setSuggestionState(db: Database, groupId: number, state: SuggestionState): void {
  db.query("UPDATE suggestions SET state = ? WHERE group_id = ?").run(state, groupId);
}

/** In every project. */
export function suggestionIds(db: Database, state: SuggestionState): number[] {
  return db.query("SELECT group_id FROM suggestions WHERE state = ?").values(state).flat() as number[];
}
