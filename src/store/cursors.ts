import type { Database } from "bun:sqlite";

import { fromRow } from "./rows";

export interface Cursor {
  sessionId: string;
  position: string;
  /** The transcript's stamp when it was last read to its end. */
  stamp?: string;
  badLines: number;
}

const COLUMNS = "session_id AS sessionId, position, stamp, bad_lines AS badLines";

export function cursorOf(db: Database, sessionId: string): Cursor | undefined {
  const row = db.query(`SELECT ${COLUMNS} FROM read_cursors WHERE session_id = ?`).get(sessionId);
  return row ? fromRow(row) : undefined;
}

export function allCursors(db: Database): Map<string, Cursor> {
  const cursors = db.query(`SELECT ${COLUMNS} FROM read_cursors`).all();
  return new Map(cursors.map((row) => fromRow<Cursor>(row)).map((cursor) => [cursor.sessionId, cursor]));
}

export function saveCursor(db: Database, cursor: Cursor): void {
  db.query("INSERT OR REPLACE INTO read_cursors VALUES (?, ?, ?, ?)").run(
    cursor.sessionId,
    cursor.position,
    cursor.stamp ?? null,
    cursor.badLines,
  );
}
