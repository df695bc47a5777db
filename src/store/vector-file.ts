/** The second file, which holds vectors. All of it can be made again, so a stale or damaged one is replaced. */
import type { Database } from "bun:sqlite";
import { rmSync, statSync } from "node:fs";

import { errorCode } from "../base/errors";
import type { Paths } from "../base/paths";
import { sqliteVecPath } from "../base/unpack";
import { openSqlite } from "./database";

const BUSY_TIMEOUT_MS = 5000;

/** Raised whenever the tables change, or what is embedded for a passage does. */
const LAYOUT_VERSION = 2;

/** What the vectors must have been made for. */
export interface VectorStamp {
  storeId: string;
  model: string;
}

let current: { path: string; inode: number; vectors: Database } | undefined;

/** Runs `use` on a sound file with the right stamp, which may be empty. `use` must not await. */
export function withVectorFile<Result>(
  paths: Paths,
  stamp: VectorStamp,
  use: (vectors: Database) => Result,
): Result {
  try {
    return use(connect(paths, stamp));
  } catch (error) {
    if (!isDamage(error)) throw error;
    closeVectorFile();
    for (const suffix of ["", "-journal"]) rmSync(paths.vectors + suffix, { force: true });
    return use(connect(paths, stamp));
  }
}

export function closeVectorFile(): void {
  current?.vectors.close();
  current = undefined;
}

function isDamage(error: unknown): boolean {
  // sqlite-vec reports a broken vector as a plain error.
  return /^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(errorCode(error) ?? "");
}

function connect(paths: Paths, stamp: VectorStamp): Database {
  if (
    current?.path !== paths.vectors ||
    current.inode !== statSync(paths.vectors, { throwIfNoEntry: false })?.ino
  ) {
    closeVectorFile();
    const library = sqliteVecPath(paths);
    const vectors = openSqlite(paths, paths.vectors, BUSY_TIMEOUT_MS);
    vectors.loadExtension(library);
    current = { path: paths.vectors, inode: statSync(paths.vectors).ino, vectors };
    // With no write-ahead log, a deleted vector is gone from the disk when its transaction ends.
    vectors.run("PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL");
  }
  const { vectors } = current;
  const wanted = `${LAYOUT_VERSION} ${stamp.storeId} ${stamp.model}`;
  if (readStamp(vectors) !== wanted) {
    vectors
      .transaction(() => {
        if (readStamp(vectors) !== wanted) createTables(vectors, wanted);
      })
      .immediate();
  }
  return vectors;
}

function readStamp(vectors: Database): string | undefined {
  if (!vectors.query("SELECT 1 FROM sqlite_master WHERE name = 'stamp'").get()) return undefined;
  return vectors.query<{ stamp: string }, []>("SELECT stamp FROM stamp").get()?.stamp;
}

/** A search scans a shelf's signs, which lie together, and reads only the most promising vectors. */
function createTables(vectors: Database, stamp: string): void {
  vectors.run(`
    DROP TABLE IF EXISTS stamp;
    DROP TABLE IF EXISTS signs;
    DROP TABLE IF EXISTS vectors;
    CREATE TABLE stamp (stamp TEXT NOT NULL);
    CREATE TABLE signs (shelf INTEGER, passage_id INTEGER, bits BLOB, PRIMARY KEY (shelf, passage_id)) WITHOUT ROWID;
    CREATE TABLE vectors (passage_id INTEGER PRIMARY KEY, embedding BLOB NOT NULL);
  `);
  vectors.query("INSERT INTO stamp VALUES (?)").run(stamp);
}
