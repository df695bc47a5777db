import type { Database } from "bun:sqlite";

import type { Redacted } from "../base/redacted";
import type { StoredTurn, Turn } from "../base/turn";
import { fromRow } from "./rows";

export const TURN_COLUMNS = "id, key, kind, at_ms AS atMs, outcome, rewound, branch, follows, text, detail";

/** The ids of the session `?1`'s turns, with those that it shares with a fork. */
export const TURN_IDS_OF_SESSION = `SELECT id FROM turns WHERE session_row_id = ?1
  UNION ALL SELECT turn_id FROM shared_turns WHERE session_row_id = ?1`;

export function toTurn(row: unknown): StoredTurn {
  return fromRow<StoredTurn>(row, ["rewound"]);
}

export interface TurnRange {
  afterId?: number;
  beforeId?: number;
  limit?: number;
  /** Which end the limit keeps. */
  keep?: "first" | "last";
}

/** In the order they happened. */
export function turnsOf(db: Database, sessionRowId: number, range: TurnRange = {}): StoredTurn[] {
  const { afterId = 0, beforeId = Number.MAX_SAFE_INTEGER, limit = -1, keep = "first" } = range;
  return db
    .query(
      `SELECT ${TURN_COLUMNS} FROM turns WHERE id IN (
         SELECT id FROM turns WHERE session_row_id = ?1 AND id > ?2 AND id < ?3
         UNION ALL SELECT turn_id FROM shared_turns WHERE session_row_id = ?1 AND turn_id > ?2 AND turn_id < ?3
         ORDER BY 1 ${keep === "last" ? "DESC" : "ASC"} LIMIT ?4
       ) ORDER BY id`,
    )
    .all(sessionRowId, afterId, beforeId, limit)
    .map(toTurn);
}

export function turnById(db: Database, id: number): StoredTurn | undefined {
  const row = db.query(`SELECT ${TURN_COLUMNS} FROM turns WHERE id = ?`).get(id);
  return row ? toTurn(row) : undefined;
}

export function turnByKey(db: Database, key: string): { id: number; sessionRowId: number } | undefined {
  return (
    db
      .query<{ id: number; sessionRowId: number }, [string]>(
        "SELECT id, session_row_id AS sessionRowId FROM turns WHERE key = ?",
      )
      .get(key) ?? undefined
  );
}

export function insertTurn(db: Database, sessionRowId: number, turn: Turn<Redacted>): number {
  const { lastInsertRowid } = db
    .query(
      `INSERT INTO turns (key, session_row_id, kind, at_ms, outcome, branch, follows, text, detail)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    )
    .run(
      turn.key,
      sessionRowId,
      turn.kind,
      turn.atMs,
      turn.outcome ?? null,
      turn.branch ?? null,
      turn.follows ?? null,
      turn.text,
      turn.detail ?? null,
    );
  return Number(lastInsertRowid);
}

/** Lists another session's turn for this one too. False when it already was. */
export function shareTurn(db: Database, sessionRowId: number, turnId: number): boolean {
  return db.query("INSERT OR IGNORE INTO shared_turns VALUES (?, ?)").run(sessionRowId, turnId).changes > 0;
}

/** Marks all since an earlier prompt that followed the same record, which the user has now gone back past. */
export function markRewound(db: Database, sessionRowId: number, follows: string): void {
  db.query(
    `UPDATE turns SET rewound = 1 WHERE session_row_id = ?1
       AND id >= (SELECT min(id) FROM turns WHERE session_row_id = ?1 AND follows = ?2)`,
  ).run(sessionRowId, follows);
}

export function hasEdited(db: Database, sessionRowId: number, path: string): boolean {
  return Boolean(
    db
      .query("SELECT 1 FROM turns WHERE kind = 'edit' AND text = ? AND session_row_id = ?")
      .get(path, sessionRowId),
  );
}

export function deleteTurns(db: Database, ids: readonly number[]): void {
  db.query("DELETE FROM turns WHERE id IN (SELECT value FROM json_each(?))").run(JSON.stringify(ids));
}
