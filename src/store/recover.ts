/** Keeps an automatic backup, and brings it back when the database is damaged. */
import type { Database } from "bun:sqlite";
import { copyFileSync, existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { errorCode } from "../base/errors";
import type { Paths } from "../base/paths";
import { type Backup, backUp, backupPath, listBackups, wholeBackups } from "./backups";
import { isLost, openSqlite, storeId, writeFact } from "./database";

const DAMAGED = ".damaged-";

export interface Restored {
  /** Where the damaged file is now. Absent when it was missing or empty. */
  setAside?: string;
  /** Absent when there was no sound backup, so that the store starts empty. */
  backupMadeAtMs?: number;
}

/** Named after the store, so that a new and empty one never overwrites the backup of one that was lost. */
export function makeAutomaticBackup(db: Database, paths: Paths): void {
  backUp(db, paths, automaticLabel(storeId(db)));
}

export function automaticBackup(db: Database, paths: Paths): Backup | undefined {
  return listBackups(paths).find((backup) => backup.path === backupPath(paths, automaticLabel(storeId(db))));
}

/** Reads the whole file, and throws as any query does that meets damage. */
export function requireSound(db: Database): void {
  const [[verdict]] = db.query("PRAGMA quick_check(1)").values() as [[string]];
  if (verdict !== "ok") throw Object.assign(new Error(verdict), { code: "SQLITE_CORRUPT" });
}

/** Reads the whole file. A fault other than damage, such as a lock, is thrown. */
export function isDamaged(paths: Paths, path: string = paths.database): boolean {
  try {
    using db = openSqlite(paths, path, 2000);
    requireSound(db);
    return isLost(db, paths);
  } catch (error) {
    if (/^SQLITE_(CORRUPT|NOTADB)/.test(errorCode(error) ?? "")) return true;
    throw error;
  }
}

/** Close the database and stop the worker first. The damaged file is never deleted. */
export function restoreDatabase(paths: Paths): Restored {
  const ending = DAMAGED + new Date().toISOString().replaceAll(":", "-");
  const backup = wholeBackups(paths).find(({ path }) => {
    if (!isDamaged(paths, path)) return true;
    renameSync(path, path + ending);
    return false;
  });
  const draft = `${paths.database}.restoring`;
  const newStoreId = crypto.randomUUID().replaceAll("-", "");
  if (backup) {
    // A restore that was killed may have left one, which SQLite would play into the new copy.
    for (const log of ["-journal", "-wal"]) rmSync(draft + log, { force: true });
    copyFileSync(backup.path, draft);
    using db = openSqlite(paths, draft, 0);
    // The backup will hand out passage ids again, so vectors made since must not be trusted.
    writeFact(db, "store_id", newStoreId);
    db.run("PRAGMA journal_mode = WAL");
  }

  const setAside = paths.database + ending;
  if (existsSync(`${paths.database}-wal`)) renameSync(`${paths.database}-wal`, `${setAside}-wal`);
  rmSync(`${paths.database}-shm`, { force: true });
  const isEmpty = statSync(paths.database).size === 0;
  if (!isEmpty) renameSync(paths.database, setAside);
  if (backup) {
    renameSync(draft, paths.database);
    renameSync(backup.path, backupPath(paths, automaticLabel(newStoreId)));
  }
  rmSync(paths.workerFault, { force: true });
  return { setAside: isEmpty ? undefined : setAside, backupMadeAtMs: backup?.madeAtMs };
}

/** Damaged databases that were set aside, and the backups of stores that were lost. */
export function setAsideFiles(db: Database, paths: Paths): string[] {
  const folder = dirname(paths.database);
  const damaged = readdirSync(folder).filter((name) => name.startsWith(basename(paths.database) + DAMAGED));
  const own = backupPath(paths, automaticLabel(storeId(db)));
  const orphans = listBackups(paths).filter(({ path }) => /\.store-\w+\.db$/.test(path) && path !== own);
  return [...damaged.map((name) => join(folder, name)), ...orphans.map((backup) => backup.path)];
}

function automaticLabel(id: string): string {
  return `store-${id.slice(0, 8)}`;
}

/** Changes whenever a memory is stored, changed or erased. */
export function memoriesStamp(db: Database): string {
  return db.query("SELECT count(*), max(id), sum(undone) FROM memory_changes").values().join();
}
