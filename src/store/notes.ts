/** The index's record of notes. Every write belongs in the caller's transaction. */
import type { Database } from "bun:sqlite";

import type { Redacted } from "../base/redacted";
import { clearMaps } from "./note-maps";
import { removeSource } from "./passages";
import { fromRow } from "./rows";

export interface StoredFolder {
  id: number;
  path: string;
  stamp?: string;
  rules: string;
}

export interface StoredNote {
  id: number;
  folderId: number;
  folder: string;
  name: string;
  title?: Redacted;
  description?: Redacted;
  modifiedAtMs: number;
}

export interface Mention {
  path: string;
  line: number;
  text: Redacted;
}

const COLUMNS =
  "notes.id, folder_id AS folderId, note_folders.path AS folder, name, title, description, modified_at_ms AS modifiedAtMs";
const TABLES = "notes JOIN note_folders ON note_folders.id = folder_id";

export function folderAt(db: Database, path: string): StoredFolder | undefined {
  const row = db.query("SELECT * FROM note_folders WHERE path = ?").get(path);
  return row ? fromRow(row) : undefined;
}

export function allNoteFolders(db: Database): StoredFolder[] {
  return db
    .query("SELECT * FROM note_folders ORDER BY id")
    .all()
    .map((row) => fromRow<StoredFolder>(row));
}

export function insertFolder(db: Database, path: string, rules: string): number {
  return Number(
    db.query("INSERT INTO note_folders (path, rules) VALUES (?, ?)").run(path, rules).lastInsertRowid,
  );
}

/** Without a stamp, the folder is known to be partly indexed. */
export function stampFolder(db: Database, id: number, stamp: string | undefined, rules: string): void {
  db.query("UPDATE note_folders SET stamp = ?, rules = ? WHERE id = ?").run(stamp ?? null, rules, id);
}

export function deleteFolder(db: Database, id: number): void {
  for (const note of noteStamps(db, id)) deleteNote(db, note.id);
  db.query("DELETE FROM note_folders WHERE id = ?").run(id);
  clearMaps(db);
}

export function noteStamps(db: Database, folderId: number): { id: number; name: string; stamp: string }[] {
  return db
    .query<{ id: number; name: string; stamp: string }, [number]>(
      "SELECT id, name, stamp FROM notes WHERE folder_id = ?",
    )
    .all(folderId);
}

export function noteStamp(db: Database, id: number): string | undefined {
  return db.query<{ stamp: string }, [number]>("SELECT stamp FROM notes WHERE id = ?").get(id)?.stamp;
}

/** An edited note keeps its id and loses its passages. */
export function saveNote(
  db: Database,
  note: Omit<StoredNote, "id" | "folder"> & { stamp: string },
  mentions: readonly Mention[],
): number {
  const { id } = db
    .query<{ id: number }, (string | number | null)[]>(
      `INSERT INTO notes (folder_id, name, stamp, title, description, modified_at_ms) VALUES (?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET stamp = excluded.stamp, title = excluded.title,
         description = excluded.description, modified_at_ms = excluded.modified_at_ms
       RETURNING id`,
    )
    .get(
      note.folderId,
      note.name,
      note.stamp,
      note.title ?? null,
      note.description ?? null,
      Math.round(note.modifiedAtMs),
    )!;
  removeSource(db, "notes", id);
  db.query("DELETE FROM note_mentions WHERE note_id = ?").run(id);
  for (const { path, line, text } of mentions) {
    db.query("INSERT INTO note_mentions VALUES (?, ?, ?, ?)").run(id, path, line, text);
  }
  return id;
}

export function deleteNote(db: Database, id: number): void {
  removeSource(db, "notes", id);
  db.query("DELETE FROM notes WHERE id = ?").run(id);
}

export function noteById(db: Database, id: number): StoredNote | undefined {
  const row = db.query(`SELECT ${COLUMNS} FROM ${TABLES} WHERE notes.id = ?`).get(id);
  return row ? fromRow(row) : undefined;
}

export function notesIn(db: Database, folderId: number): StoredNote[] {
  return db
    .query(`SELECT ${COLUMNS} FROM ${TABLES} WHERE folder_id = ? ORDER BY name`)
    .all(folderId)
    .map((row) => fromRow<StoredNote>(row));
}

export function countNotes(db: Database, folderId: number): number {
  return db
    .query<{ count: number }, [number]>("SELECT count(*) AS count FROM notes WHERE folder_id = ?")
    .get(folderId)!.count;
}

/** The fullest spelling first, then the newest note. */
export function notesMentioning(
  db: Database,
  folderId: number,
  spellings: readonly string[],
): (StoredNote & Mention)[] {
  return db
    .query(
      `SELECT ${COLUMNS}, note_mentions.path, line, text FROM ${TABLES} JOIN note_mentions ON note_id = notes.id
       WHERE folder_id = ? AND note_mentions.path IN (SELECT value FROM json_each(?))
       ORDER BY length(note_mentions.path) DESC, modified_at_ms DESC`,
    )
    .all(folderId, JSON.stringify(spellings))
    .map((row) => fromRow<StoredNote & Mention>(row));
}

/** They are indexed again by the next query or sync. */
export function deleteAllNotes(db: Database): void {
  for (const { id } of allNoteFolders(db)) deleteFolder(db, id);
  clearMaps(db);
}
