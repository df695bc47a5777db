import type { Database } from "bun:sqlite";

import type { Redacted } from "../base/redacted";

export function cachedMap(db: Database, key: string, stamp: string): Redacted | undefined {
  return db
    .query<{ text: Redacted }, [string, string]>("SELECT text FROM note_maps WHERE key = ? AND stamp = ?")
    .get(key, stamp)?.text;
}

export function saveMap(db: Database, key: string, stamp: string, text: Redacted): void {
  db.query("INSERT OR REPLACE INTO note_maps VALUES (?, ?, ?)").run(key, stamp, text);
}

export function clearMaps(db: Database): void {
  db.run("DELETE FROM note_maps");
}
