import type { Database } from "bun:sqlite";

import type { Fingerprint, Project } from "../base/project";
import { fromRow } from "./rows";

export type KnownProject = Project & Fingerprint;

const COLUMNS = "row_id AS rowId, id, name, root, root_commit AS rootCommit, remote";

export function projectAt(db: Database, path: string): (KnownProject & { stamp?: string }) | undefined {
  const row = db
    .query(
      `SELECT ${COLUMNS}, stamp FROM project_folders JOIN projects ON row_id = project_row_id WHERE path = ?`,
    )
    .get(path);
  return row ? fromRow(row) : undefined;
}

export function projectByRowId(db: Database, rowId: number): KnownProject {
  return fromRow(db.query(`SELECT ${COLUMNS} FROM projects WHERE row_id = ?`).get(rowId));
}

export function allProjects(db: Database): KnownProject[] {
  return db
    .query(`SELECT ${COLUMNS} FROM projects ORDER BY row_id`)
    .all()
    .map((row) => fromRow<KnownProject>(row));
}

export function insertProject(db: Database, project: Omit<KnownProject, "rowId">): KnownProject {
  const { lastInsertRowid } = db
    .query("INSERT INTO projects (id, name, root, root_commit, remote) VALUES (?, ?, ?, ?, ?)")
    .run(project.id, project.name, project.root, project.rootCommit ?? null, project.remote ?? null);
  return { ...project, rowId: Number(lastInsertRowid) };
}

export function updateProject(db: Database, project: KnownProject): void {
  db.query("UPDATE projects SET root = ?, root_commit = ?, remote = ? WHERE row_id = ?").run(
    project.root,
    project.rootCommit ?? null,
    project.remote ?? null,
    project.rowId,
  );
}

export function addProjectFolder(db: Database, project: Project, path: string, stamp?: string): void {
  db.query("INSERT OR REPLACE INTO project_folders VALUES (?, ?, ?)").run(path, project.rowId, stamp ?? null);
}

export function projectFolders(db: Database, project: Project): string[] {
  return db
    .query<{ path: string }, [number]>("SELECT path FROM project_folders WHERE project_row_id = ?")
    .all(project.rowId)
    .map((row) => row.path);
}

export function placeSessions(db: Database, project: Project, folder: string): void {
  db.query("UPDATE sessions SET folder = ? WHERE project_row_id = ?").run(folder, project.rowId);
}

/** Hands the folders and sessions of `from` to `into`. */
export function moveProject(db: Database, from: Project, into: Project): void {
  for (const table of ["project_folders", "sessions"]) {
    db.query(`UPDATE ${table} SET project_row_id = ? WHERE project_row_id = ?`).run(into.rowId, from.rowId);
  }
}

export function deleteProject(db: Database, project: Project): void {
  db.query("DELETE FROM projects WHERE row_id = ?").run(project.rowId);
}

export function projectCounts(
  db: Database,
  project: Project,
): { sessions: number; memories: number; activeAtMs?: number } {
  return fromRow(
    db
      .query(
        `SELECT count(*) AS sessions, max(active_at_ms) AS activeAtMs,
           (SELECT count(*) FROM memories WHERE owner_id = ?1 AND status = 'active') AS memories
         FROM sessions WHERE project_row_id = ?1 AND last_turn_id > 0`,
      )
      .get(project.rowId),
  );
}
