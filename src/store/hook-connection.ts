import type { Database } from "bun:sqlite";

/** After one wait for the lock has run out, a hook's other writes fail at once. */
export function stopWaiting(db: Database): void {
  db.run("PRAGMA busy_timeout = 0");
}
