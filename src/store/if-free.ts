import type { Database } from "bun:sqlite";

import { errorCode } from "../base/errors";
import { write } from "./database";

/** For bookkeeping that is not worth a wait or a failure: it is left out when the database is busy, full or read-only. */
export function writeIfFree(db: Database, change: () => void): void {
  const { timeout } = db.query<{ timeout: number }, []>("PRAGMA busy_timeout").get()!;
  db.run("PRAGMA busy_timeout = 0");
  try {
    write(db, change);
  } catch (error) {
    if (!/^SQLITE_(BUSY|FULL|READONLY)/.test(errorCode(error) ?? "")) throw error;
  } finally {
    db.run(`PRAGMA busy_timeout = ${timeout}`);
  }
}
