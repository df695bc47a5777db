/** What the store remembers between one export or import of a backup folder and the next. */
import type { Database } from "bun:sqlite";

export function allProjectKeys(db: Database): { key: string; projectId: string }[] {
  return db
    .query<{ key: string; projectId: string }, []>("SELECT key, project_id AS projectId FROM project_keys")
    .all();
}

export function addProjectKeys(db: Database, projectId: string, keys: Iterable<string>): void {
  for (const key of keys) db.query("INSERT OR IGNORE INTO project_keys VALUES (?, ?)").run(key, projectId);
}

export function moveProjectKeys(db: Database, fromId: string, intoId: string): void {
  db.query("UPDATE OR REPLACE project_keys SET project_id = ? WHERE project_id = ?").run(intoId, fromId);
}

export function readClocks(db: Database, memoryRowId: number): string | undefined {
  return db
    .query<{ clocks: string }, [number]>("SELECT clocks FROM memory_clocks WHERE memory_row_id = ?")
    .get(memoryRowId)?.clocks;
}

export function saveClocks(db: Database, memoryRowId: number, clocks: string): void {
  db.query(
    "INSERT INTO memory_clocks VALUES (?1, ?2) ON CONFLICT DO UPDATE SET clocks = ?2 WHERE clocks != ?2",
  ).run(memoryRowId, clocks);
}

/** Of any status. Those that teammates shared are left out: git has them, and gives them where sharing is on. */
export function ownMemoryIds(db: Database, ownerId: number): string[] {
  const theirs = "SELECT memory_row_id FROM team_files WHERE NOT mine";
  return db
    .query(`SELECT id FROM memories WHERE owner_id = ? AND row_id NOT IN (${theirs})`)
    .values(ownerId)
    .flat() as string[];
}

/** For each turn that a fork copied, the id of the session that it came from. */
export function copiedTurns(db: Database, sessionRowId: number): Map<number, string> {
  return new Map(
    db
      .query(
        `SELECT turn_id, s.id FROM shared_turns c JOIN turns t ON t.id = turn_id
         JOIN sessions s ON s.row_id = t.session_row_id WHERE c.session_row_id = ?`,
      )
      .values(sessionRowId) as [number, string][],
  );
}
