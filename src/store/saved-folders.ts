import type { Database } from "bun:sqlite";

export interface SavedFolder {
  /** The worktree that holds the `.keepsake` folder. */
  folder: string;
  /** Of `context.md` as it was written. */
  contextHash: string | null;
  contextSessionId: string | null;
  /** Those that were given an entry in `history.md`. */
  sessionIds: string[];
}

type Row = Omit<SavedFolder, "sessionIds"> & { sessionIds: string };

const SELECT = `SELECT folder, context_hash AS contextHash, context_session_id AS contextSessionId,
  session_ids AS sessionIds FROM saved_folders`;

function toSavedFolder(row: Row): SavedFolder {
  return { ...row, sessionIds: JSON.parse(row.sessionIds) };
}

export function savedFolder(db: Database, folder: string): SavedFolder | undefined {
  const row = db.query<Row, [string]>(`${SELECT} WHERE folder = ?`).get(folder);
  return row ? toSavedFolder(row) : undefined;
}

export function allSavedFolders(db: Database): SavedFolder[] {
  return db.query<Row, []>(SELECT).all().map(toSavedFolder);
}

export function recordSavedFolder(db: Database, saved: SavedFolder): void {
  db.query("INSERT OR REPLACE INTO saved_folders VALUES (?, ?, ?, ?)").run(
    saved.folder,
    saved.contextHash,
    saved.contextSessionId,
    JSON.stringify([...new Set(saved.sessionIds)]),
  );
}
