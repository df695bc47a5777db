import type { Database } from "bun:sqlite";
import { existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";

import { OWNER_ONLY_FILE, writeAtomically } from "../base/files";
import type { Paths } from "../base/paths";
import { isAlive } from "../base/processes";

export interface Backup {
  path: string;
  madeAtMs: number;
}

/** Writes a whole copy of the database, in place of the last one with this label. */
export function backUp(db: Database, paths: Paths, label: string): void {
  const path = backupPath(paths, label);
  const draft = `${path}.${process.pid}.draft`;
  clearAbandonedDrafts(paths);
  try {
    writeAtomically(draft, "", OWNER_ONLY_FILE);
    db.run("VACUUM INTO ?", [draft]);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

export function backupPath(paths: Paths, label: string): string {
  return join(paths.backups, `${prefixOf(paths)}${label}.db`);
}

/** This database's backups, newest first, with any draft that a crash left. */
export function listBackups(paths: Paths): Backup[] {
  if (!existsSync(paths.backups)) return [];
  return readdirSync(paths.backups)
    .filter((name) => name.startsWith(prefixOf(paths)))
    .map((name) => join(paths.backups, name))
    .map((path) => ({ path, madeAtMs: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.madeAtMs - a.madeAtMs);
}

/** Those that are complete. */
export function wholeBackups(paths: Paths): Backup[] {
  return listBackups(paths).filter(({ path }) => path.endsWith(".db"));
}

/** Each is as large as the database. */
function clearAbandonedDrafts(paths: Paths): void {
  for (const { path } of listBackups(paths)) {
    const pid = /\.(\d+)\.draft/.exec(basename(path))?.[1];
    if (pid && !isAlive(Number(pid))) rmSync(path, { force: true });
  }
}

/** Databases in different folders share the folder of backups. */
function prefixOf(paths: Paths): string {
  const isDefault = paths.database === join(paths.home, basename(paths.database));
  return `${basename(paths.database, ".db")}${isDefault ? "" : `-${Bun.hash.crc32(paths.database)}`}.`;
}
