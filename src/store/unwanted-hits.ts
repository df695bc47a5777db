import type { Database } from "bun:sqlite";

export function setUnwanted(db: Database, projectRowId: number, subject: string, unwanted: boolean): void {
  db.query(
    unwanted
      ? "INSERT OR IGNORE INTO unwanted_hits VALUES (?, ?)"
      : "DELETE FROM unwanted_hits WHERE project_row_id = ? AND subject = ?",
  ).run(projectRowId, subject);
}

export function isUnwanted(db: Database, projectRowId: number, subject: string): boolean {
  return Boolean(
    db
      .query("SELECT 1 FROM unwanted_hits WHERE project_row_id = ? AND subject = ?")
      .get(projectRowId, subject),
  );
}
