import type { Database } from "bun:sqlite";

import type { Author, MemoryText } from "../base/memory";

export interface MemoryVersion extends MemoryText {
  memoryRowId: number;
  version: number;
  atMs: number;
  author: Author;
}

type Row = Omit<MemoryVersion, "aliases" | "tags"> & { aliases: string; tags: string };

const SELECT = `SELECT memory_row_id AS memoryRowId, version, at_ms AS atMs, author, title, aliases, tags, content
  FROM memory_versions`;

/** Latest first. */
export function versionsOf(db: Database, memoryRowId: number): MemoryVersion[] {
  return db
    .query<Row, [number]>(`${SELECT} WHERE memory_row_id = ? ORDER BY version DESC`)
    .all(memoryRowId)
    .map(parse);
}

export function* everyVersion(db: Database): Generator<MemoryVersion> {
  for (const row of db.query<Row, []>(SELECT).iterate()) yield parse(row);
}

/** When the memory first said this. A pin, link or tag dates the memory anew, but not what it says. */
export function firstSaidAtMs(db: Database, memory: { rowId: number; content: string }): number {
  return db
    .query<{ atMs: number }, [number, string]>(
      "SELECT min(at_ms) AS atMs FROM memory_versions WHERE memory_row_id = ? AND content = ?",
    )
    .get(memory.rowId, memory.content)!.atMs;
}

export function nextVersion(db: Database, memoryRowId: number): number {
  return db
    .query<{ next: number }, [number]>(
      "SELECT coalesce(max(version), 0) + 1 AS next FROM memory_versions WHERE memory_row_id = ?",
    )
    .get(memoryRowId)!.next;
}

/** Only redaction may write over a version that exists. */
export function putVersion(db: Database, version: MemoryVersion): void {
  db.query("INSERT OR REPLACE INTO memory_versions VALUES (?, ?, ?, ?, ?, ?, ?, ?)").run(
    version.memoryRowId,
    version.version,
    version.atMs,
    version.author,
    version.title,
    JSON.stringify(version.aliases),
    JSON.stringify(version.tags),
    version.content,
  );
}

function parse(row: Row): MemoryVersion {
  return { ...row, aliases: JSON.parse(row.aliases), tags: JSON.parse(row.tags) };
}
