import type { Database } from "bun:sqlite";

import type { FileChange, HistoryStep } from "../base/commit";
import { fromRow } from "./rows";

const HASH_CHARS = 12;

export interface History {
  id: number;
  worktree: string;
  head?: string;
  slowHead?: string;
}

export interface DatedChange extends FileChange {
  atMs: number;
}

const COLUMNS = "id, worktree, head, slow_head AS slowHead";

export function historyAt(db: Database, worktree: string): History | undefined {
  const row = db.query(`SELECT ${COLUMNS} FROM histories WHERE worktree = ?`).get(worktree);
  return row ? fromRow<History>(row) : undefined;
}

export function allHistories(db: Database): History[] {
  return db
    .query(`SELECT ${COLUMNS} FROM histories`)
    .all()
    .map((row) => fromRow<History>(row));
}

export function saveHistory(db: Database, projectRowId: number, history: Omit<History, "id">): History {
  db.query(
    `INSERT INTO histories (project_row_id, worktree, head, slow_head) VALUES (?1, ?2, ?3, ?4)
     ON CONFLICT DO UPDATE SET project_row_id = ?1, head = ?3, slow_head = ?4`,
  ).run(projectRowId, history.worktree, history.head ?? null, history.slowHead ?? null);
  return historyAt(db, history.worktree)!;
}

export function deleteHistory(db: Database, worktree: string): void {
  db.query("DELETE FROM histories WHERE worktree = ?").run(worktree);
}

export function applyStep(db: Database, historyId: number, { gained, lost }: HistoryStep): void {
  for (const table of lost.length > 0 ? ["file_changes", "reverts"] : []) {
    db.query(`DELETE FROM ${table} WHERE history_id = ? AND hash IN (SELECT value FROM json_each(?))`).run(
      historyId,
      JSON.stringify(lost.map(short)),
    );
  }
  const insertChange = db.query("INSERT OR IGNORE INTO file_changes VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  const { lastPlace } = db
    .query<{ lastPlace: number }, [number, number]>(
      "UPDATE histories SET commits_read = commits_read + ? WHERE id = ? RETURNING commits_read AS lastPlace",
    )
    .get(gained.length, historyId)!;
  gained.forEach(({ hash, atMs, changes, reverts }, at) => {
    for (const { path, removed, renamedTo = null } of changes)
      insertChange.run(
        historyId,
        lastPart(path),
        path,
        atMs,
        short(hash),
        lastPlace - at,
        removed,
        renamedTo,
      );
    if (!reverts) return;
    db.query("INSERT OR IGNORE INTO reverts VALUES (?, ?, ?, ?, ?)").run(
      historyId,
      short(hash),
      atMs,
      reverts.hash ?? null,
      reverts.subject ? Bun.hash.crc32(reverts.subject) : null,
    );
  });
}

/** Every path in the history that is `ending`, or ends with it after a slash. */
export function pathsEndingWith(db: Database, historyId: number, ending: string): string[] {
  return db
    .query<{ path: string }, [number, string, string]>(
      `SELECT DISTINCT path FROM file_changes
       WHERE history_id = ?1 AND name = ?2 AND substr('/' || path, -length(?3) - 1) = '/' || ?3`,
    )
    .all(historyId, lastPart(ending), ending)
    .map(({ path }) => path);
}

/** Newest first. */
export function changesTo(db: Database, historyId: number, path: string, sinceMs: number): DatedChange[] {
  return db
    .query(
      `SELECT path, at_ms AS atMs, removed, renamed_to AS renamedTo FROM file_changes
       WHERE history_id = ? AND name = ? AND path = ? AND at_ms > ? ORDER BY place DESC`,
    )
    .all(historyId, lastPart(path), path, sinceMs)
    .map((row) => fromRow<DatedChange>(row, ["removed"]));
}

/** A session's commits in order, each with the time it was undone for good. Empty where no commit ever was. */
export function commitFates(
  db: Database,
  historyId: number,
  sessionRowId: number,
): { turnId: number; subject: string; revertedAtMs?: number }[] {
  const reverts = db
    .query<{ hash: string | null; subject: number | null; atMs: number }, [number]>(
      `SELECT reverted_hash AS hash, reverted_subject AS subject, at_ms AS atMs FROM reverts AS r
       WHERE history_id = ?1 AND NOT EXISTS (
         SELECT 1 FROM reverts WHERE history_id = ?1 AND substr(reverted_hash, 1, ${HASH_CHARS}) = r.hash
       )`,
    )
    .all(historyId);
  if (reverts.length === 0) return [];
  return db
    .query<{ turnId: number; subject: string; hash: string | null; atMs: number }, [number]>(
      `SELECT id AS turnId, text AS subject, detail AS hash, at_ms AS atMs FROM turns
       WHERE session_row_id = ? AND kind = 'commit' ORDER BY id`,
    )
    .all(sessionRowId)
    .map(({ turnId, subject, hash, atMs }) => {
      const revert = reverts.find(
        (one) =>
          (hash && one.hash?.startsWith(hash)) ||
          (one.subject === Bun.hash.crc32(subject) && one.atMs >= atMs),
      );
      return { turnId, subject, revertedAtMs: revert?.atMs };
    });
}

function short(hash: string): string {
  return hash.slice(0, HASH_CHARS);
}

function lastPart(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
