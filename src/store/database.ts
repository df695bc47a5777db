import { Database } from "bun:sqlite";
import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";

import { UserError } from "../base/errors";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../base/files";
import type { Paths } from "../base/paths";
import { sqliteLibraryPath } from "../base/unpack";
import { backUp, wholeBackups } from "./backups";
import { knownVersion, migrate } from "./migrate";

const DEFAULT_BUSY_TIMEOUT_MS = 15_000;

// The default of 20 is fewer than one hook uses, so the worker would prepare each statement again and again.
Database.MAX_QUERY_CACHE_SIZE = 400;

let sqliteChosen = false;

export function openDatabase(paths: Paths, busyTimeoutMs: number = DEFAULT_BUSY_TIMEOUT_MS): Database {
  const db = openSqlite(paths, paths.database, busyTimeoutMs);
  try {
    db.run("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL");
    if (isLost(db, paths)) {
      throw new UserError("keepsake's database is missing or empty, but it has a backup.", {
        remedy: `Run \`keepsake doctor\` to restore it, or remove ${paths.backups} to start afresh.`,
      });
    }
    migrate(db, (version) => backUp(db, paths, `before-version-${version + 1}`));
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** Starting anew without a word would hide the loss. The second look is for a store that was made meanwhile. */
export function isLost(db: Database, paths: Paths): boolean {
  return knownVersion(db) === 0 && wholeBackups(paths).length > 0 && knownVersion(db) === 0;
}

/** Opens one of our SQLite files, creating it for its owner only. Named parameters take no prefix. */
export function openSqlite(paths: Paths, path: string, busyTimeoutMs: number): Database {
  chooseSqlite(paths);
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true, mode: OWNER_ONLY_FOLDER });
    closeSync(openSync(path, "a", OWNER_ONLY_FILE));
  }
  const db = new Database(path, { strict: true });
  db.run(`PRAGMA busy_timeout = ${busyTimeoutMs}`);
  return db;
}

/** Apple's SQLite loads no extension. Another library can be chosen only before a process opens its first file. */
export function chooseSqlite(paths: Paths): void {
  if (process.platform === "darwin" && !sqliteChosen) Database.setCustomSQLite(sqliteLibraryPath(paths));
  sqliteChosen = true;
}

/** Runs `change` in one transaction, or as part of the one that is open. It must not await. */
export function write<Result>(db: Database, change: () => Result): Result {
  if (db.inTransaction) return change();
  db.run("BEGIN IMMEDIATE");
  try {
    // A newer build may have migrated the file since this process opened it.
    knownVersion(db);
    const result = change();
    db.run("COMMIT");
    return result;
  } catch (error) {
    if (db.inTransaction) db.run("ROLLBACK");
    throw error;
  }
}

export function readFact(db: Database, name: string): string | undefined {
  return db.query<{ value: string }, [string]>("SELECT value FROM facts WHERE name = ?").get(name)?.value;
}

export function writeFact(db: Database, name: string, value: string): void {
  db.query("INSERT OR REPLACE INTO facts VALUES (?, ?)").run(name, value);
}

export function storeId(db: Database): string {
  return readFact(db, "store_id")!;
}

/** Moves the write-ahead log into the file and empties it. False when a reader was in the way. */
function checkpoint(db: Database): boolean {
  return db.query<{ busy: number }, []>("PRAGMA wal_checkpoint(TRUNCATE)").get()!.busy === 0;
}

/** The first commit to an empty log waits for the disk. This makes that commit, so that no hook has to. */
export function renewLog(db: Database): void {
  if (checkpoint(db)) write(db, () => writeFact(db, "log_renewed_at_ms", String(Date.now())));
}

/** Until disposed of. Many commits touch the same index pages, and a longer log writes each to the file only once. */
export function tuneForBulk(db: Database): Disposable {
  db.run("PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 10000; PRAGMA temp_store = MEMORY");
  return {
    [Symbol.dispose]: () =>
      void db.run("PRAGMA cache_size = -2000; PRAGMA wal_autocheckpoint = 1000; PRAGMA temp_store = DEFAULT"),
  };
}

export function releaseCache(db: Database): void {
  db.run("PRAGMA shrink_memory");
}

/** Rewrites the file so that nothing deleted is left in it. False when the log could not be emptied. */
export function compact(db: Database): boolean {
  db.run("VACUUM");
  return checkpoint(db);
}
