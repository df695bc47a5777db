import type { Database } from "bun:sqlite";

import { isBusy, UserError } from "../base/errors";
import { readMigrations } from "./migration-files" with { type: "macro" };

export const MIGRATIONS: readonly string[] = readMigrations();

const WAL_ATTEMPTS = 200;

/** The schema's version, refusing one that is newer than this build knows. */
export function knownVersion(db: Database, migrations: readonly string[] = MIGRATIONS): number {
  const version = db.query<{ user_version: number }, []>("PRAGMA user_version").get()!.user_version;
  if (version <= migrations.length) return version;
  throw new UserError(`${db.filename} was written by a newer keepsake, and has been left untouched.`, {
    remedy: "Upgrade keepsake, and restart whatever still runs the old one.",
  });
}

/** Brings the schema up to date, calling `backUp` first when there is something to lose. */
export function migrate(
  db: Database,
  backUp: (version: number) => void,
  migrations: readonly string[] = MIGRATIONS,
): void {
  const version = knownVersion(db, migrations);
  if (version === migrations.length) return;
  if (version === 0) prepareNewFile(db);
  else backUp(version);
  db.transaction(() => {
    // Another process may have migrated while this one waited for the lock.
    for (const migration of migrations.slice(knownVersion(db, migrations))) db.run(migration);
    db.run(`PRAGMA user_version = ${migrations.length}`);
  }).immediate();
}

function prepareNewFile(db: Database): void {
  if (db.query("SELECT 1 FROM sqlite_master, pragma_user_version WHERE user_version = 0").get()) {
    throw new UserError(`${db.filename} is another program's database.`, {
      remedy: "Point `database` or KEEPSAKE_DB at a new file. `keepsake import` reads a trivia.db.",
    });
  }
  // Switching to WAL ignores the busy timeout.
  for (let attempt = 1; ; attempt++) {
    try {
      db.run("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (!isBusy(error) || attempt === WAL_ATTEMPTS) throw error;
      Bun.sleepSync(5);
    }
  }
}
