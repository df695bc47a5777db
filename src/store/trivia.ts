/** Reads trivia's database, of any age, without touching it. Its vectors and login tables are never read. */
import { constants, Database } from "bun:sqlite";
import { existsSync } from "node:fs";

import { errorMessage, UserError } from "../base/errors";
import { LINK_TYPES, type LinkType } from "../base/memory";
import type { Paths } from "../base/paths";
import type { MemoryFile } from "../markdown/memory-file";
import { chooseSqlite } from "./database";

interface MemoryRow {
  id: number;
  mnemonic: string;
  content: string;
  uuid?: string | null;
  title?: string | null;
  tags?: string | null;
  created_at?: string | null;
  updated_at?: string | null;
  last_recalled_at?: string | null;
  recall_count?: number;
  useful_count?: number;
  not_useful_count?: number;
}

interface LinkRow {
  source_id: number;
  target_id: number;
  link_type: LinkType;
  created_at?: string | null;
}

export function readTriviaDatabase(paths: Paths, path: string): MemoryFile[] {
  chooseSqlite(paths);
  // Even a reader makes `-wal` and `-shm` files, unless it is told that nobody is writing.
  const address = `${Bun.pathToFileURL(path)}${existsSync(`${path}-wal`) ? "" : "?immutable=1"}`;
  try {
    using db = new Database(address, constants.SQLITE_OPEN_READONLY | constants.SQLITE_OPEN_URI);
    db.run("PRAGMA busy_timeout = 5000");
    return db.transaction(() => readMemories(db))();
  } catch (cause) {
    throw new UserError(`${path} cannot be read as trivia's database: ${errorMessage(cause)}`, {
      remedy: "Check the path, or run `trivia export DIR` and import that folder.",
      cause,
    });
  }
}

function readMemories(db: Database): MemoryFile[] {
  const tables = db.query("SELECT name FROM sqlite_master WHERE type = 'table'").values().flat();
  const rowsOf = <Row>(table: string): Row[] =>
    tables.includes(table) ? db.query<Row, []>(`SELECT * FROM ${table}`).all() : [];
  const rows = db.query<MemoryRow, []>("SELECT id, mnemonic, content, * FROM memories").all();
  const names = Map.groupBy(
    rowsOf<{ memory_id: number; text: string }>("mnemonics"),
    (name) => name.memory_id,
  );
  const links = Map.groupBy(rowsOf<LinkRow>("memory_links"), (link) => link.source_id);
  const ids = new Map(
    rows.map((row) => [row.id, row.uuid?.toLowerCase() || Bun.randomUUIDv5(`trivia:${row.mnemonic}`, "url")]),
  );
  return rows.map((row) => ({
    id: ids.get(row.id),
    title: row.title || row.mnemonic,
    content: row.content,
    aliases: (names.get(row.id) ?? []).map((name) => name.text),
    tags: [JSON.parse(row.tags || "[]") ?? []].flat().map(String),
    links: (links.get(row.id) ?? [])
      .filter((link) => ids.has(link.target_id) && LINK_TYPES.includes(link.link_type))
      .map((link) => ({
        targetId: ids.get(link.target_id)!,
        type: link.link_type,
        atMs: timeOf(link.created_at),
      })),
    createdAtMs: timeOf(row.created_at),
    updatedAtMs: timeOf(row.updated_at),
    recalledAtMs: timeOf(row.last_recalled_at),
    recallCount: row.recall_count,
    usefulCount: row.useful_count,
    notUsefulCount: row.not_useful_count,
  }));
}

function timeOf(utc: string | null | undefined): number | undefined {
  return (utc && Date.parse(`${utc.slice(0, 19).replace(" ", "T")}Z`)) || undefined;
}
