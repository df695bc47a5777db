/** The folders that hold copies of what is stored. */
import type { Database } from "bun:sqlite";

type Kind = "markdown" | "backup";

export function exportFolders(db: Database, kind: Kind): string[] {
  return db.query("SELECT path FROM export_folders WHERE kind = ?").values(kind).flat() as string[];
}

export function addExportFolder(db: Database, kind: Kind, path: string): void {
  db.query("INSERT OR IGNORE INTO export_folders VALUES (?, ?)").run(path, kind);
}
