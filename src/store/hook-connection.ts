import type { Database } from "bun:sqlite";

export const HOOK_BUSY_TIMEOUT_MS = 1000;

export function waitForLocks(db: Database, timeoutMs: number): void {
  db.run(`PRAGMA busy_timeout = ${timeoutMs}`);
}
