import { join } from "node:path";

import { isBusy } from "../base/errors";
import type { Paths } from "../base/paths";
import { openSqlite } from "./database";

const RETRY_MS = 50;

/** Held by catch up while it reads transcripts and notes. */
export const READ_LOCK = "read";

/** Takes one database's named lock, or gives nothing if it is held. The system frees it when its holder dies. */
export function tryLock(paths: Paths, name: string): Disposable | undefined {
  const file = openSqlite(paths, join(paths.runtime, `${name}-${Bun.hash.crc32(paths.database)}.lock`), 0);
  try {
    file.run("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE");
    return { [Symbol.dispose]: () => file.close() };
  } catch (error) {
    file.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}

export async function waitForLock(paths: Paths, name: string, onWait?: () => void): Promise<Disposable> {
  for (;;) {
    const lock = tryLock(paths, name);
    if (lock) return lock;
    onWait?.();
    await Bun.sleep(RETRY_MS);
  }
}
