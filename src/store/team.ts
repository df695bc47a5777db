import type { Database } from "bun:sqlite";

import type { Memory } from "../base/memory";
import { fromRow } from "./rows";

/** `away` is a memory that was left as it is when its file went; `removed` was archived for that. */
export type Presence = "present" | "away" | "removed";

/**
 * Binds a memory to its file, and says how both stood when they were last in step. It outlasts `team unshare`,
 * because other branches still have the file. The memory's `team` is then false, and the file has no say.
 */
export interface Tie {
  memoryRowId: number;
  /** As the file gives it. The memory has another id where that one was taken. */
  uuid: string;
  name: string;
  /** Of the file's size and times. */
  stamp: string;
  /** Of what the file says, however it is saved. */
  hash: string;
  /** The memory's version that holds the file's text. */
  version: number;
  /** The user shared it, not a teammate. */
  mine: boolean;
  presence: Presence;
}

export interface TeamProblem {
  /** From the top of the repository. */
  path: string;
  cause: string;
}

export interface Sharing {
  projectRowId: number;
  worktree: string;
  stamp: string;
  problems: TeamProblem[];
}

/** The stamp of a folder that has yet to be read. */
export const UNREAD = "";

const SHARING = "SELECT project_row_id AS projectRowId, worktree, stamp, problems FROM team_projects";
const TIES = `SELECT memory_row_id AS memoryRowId, uuid, name, stamp, hash, f.version, mine, presence
  FROM team_files f CROSS JOIN memories ON row_id = memory_row_id`;

export function isSharingAnywhere(db: Database): boolean {
  return Boolean(db.query("SELECT 1 FROM team_projects").get());
}

export function allSharing(db: Database): Sharing[] {
  return db
    .query<Omit<Sharing, "problems"> & { problems: string }, []>(SHARING)
    .all()
    .map((row) => ({ ...row, problems: JSON.parse(row.problems) }));
}

/** Nothing while sharing is off. */
export function sharingIn(db: Database, projectRowId: number): Sharing | undefined {
  return allSharing(db).find((sharing) => sharing.projectRowId === projectRowId);
}

export function saveSharing(db: Database, { projectRowId, worktree, stamp, problems }: Sharing): void {
  db.query("INSERT OR REPLACE INTO team_projects VALUES (?, ?, ?, ?)").run(
    projectRowId,
    worktree,
    stamp,
    JSON.stringify(problems),
  );
}

export function endSharing(db: Database, projectRowId: number): void {
  db.query("DELETE FROM team_projects WHERE project_row_id = ?").run(projectRowId);
}

export function tiesIn(db: Database, projectRowId: number): Tie[] {
  return db.query(`${TIES} WHERE owner_id = ? ORDER BY name`).all(projectRowId).map(toTie);
}

export function tieOf(db: Database, memoryRowId: number): Tie | undefined {
  return db.query(`${TIES} WHERE memory_row_id = ?`).all(memoryRowId).map(toTie)[0];
}

export function hasOwnAway(db: Database, projectRowId: number): boolean {
  return Boolean(
    db.query(`${TIES} WHERE presence = 'away' AND mine AND team AND owner_id = ?`).get(projectRowId),
  );
}

export function saveTie(db: Database, tie: Tie): void {
  const { memoryRowId, uuid, name, stamp, hash, version, mine, presence } = tie;
  db.query("INSERT OR REPLACE INTO team_files VALUES (?, ?, ?, ?, ?, ?, ?, ?)").run(
    memoryRowId,
    uuid,
    name,
    stamp,
    hash,
    version,
    mine,
    presence,
  );
}

export function deleteTie(db: Database, memoryRowId: number): void {
  db.query("DELETE FROM team_files WHERE memory_row_id = ?").run(memoryRowId);
}

/** Whether someone else shared it. */
export function isTeammates(db: Database, { rowId }: Memory): boolean {
  return tieOf(db, rowId)?.mine === false;
}

/** Whether it has a file, in a project where sharing is on. */
export function followsTeamFile(db: Database, { team, rowId, ownerId }: Memory): boolean {
  return team && tieOf(db, rowId)?.presence === "present" && sharingIn(db, ownerId) !== undefined;
}

function toTie(row: unknown): Tie {
  return fromRow<Tie>(row, ["mine"]);
}
