/** A hook's failures are logged, and each is told to the user once a day at most. */
import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { DAY_MS } from "../base/dates";
import { errorCode, errorMessage, isBusy } from "../base/errors";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER, readTextIfPresent } from "../base/files";
import { logFailure } from "../base/log";
import { type Paths, resolvePaths } from "../base/paths";
import type { Redact } from "../base/redacted";
import { oneLine } from "../base/wording";
import { explain } from "../ops/explain";
import { createRedactor } from "../redact/redact";
import { READ_LOCK, tryLock } from "../store/lock";

/**
 * Whether a hook only gave way to our own writers, which is no fault: catch up stores what it left. While
 * another program holds the lock nothing is written, and a catch up that waits in vain tells of it itself.
 */
export function gaveWay(error: unknown, sinceMs: number, paths: Paths = resolvePaths()): boolean {
  if (!isBusy(error)) return false;
  const log = statSync(`${paths.database}-wal`, { throwIfNoEntry: false });
  if (log?.size && log.mtimeMs > sinceMs) return true;
  using free = tryLock(paths, READ_LOCK);
  return !free;
}

/** What last stopped the worker, which has nobody to tell. */
export function takeWorkerFault(paths: Paths): string[] {
  const line = readTextIfPresent(paths.workerFault);
  try {
    rmSync(paths.workerFault, { force: true });
  } catch {
    // It stays on a read-only disk, and is still told only once a day.
  }
  return line ? [line] : [];
}

/** Logs a failure, and gives the line that tells of it. */
export function logFault(error: unknown, redact: Redact = createRedactor([])): string {
  const known = explain(error);
  logFailure(resolvePaths(), "hook", known ?? error, redact);
  const line = known
    ? `${known.message} ${known.remedy}`
    : `A hook failed: ${oneLine(redact(errorMessage(error)), 120)} Run \`keepsake doctor\`.`;
  return redact(line);
}

/** The mark is a file, because the database may be the fault, and is elsewhere when the home is. */
export function isUntold(line: string, ifUnknown: boolean): boolean {
  const { home, runtime } = resolvePaths();
  const name = `keepsake-told-${Bun.hash(home + line).toString(36)}`;
  for (const folder of [runtime, tmpdir()]) {
    const mark = join(folder, name);
    try {
      const toldAtMs = statSync(mark, { throwIfNoEntry: false })?.mtimeMs;
      if (toldAtMs !== undefined && Date.now() - toldAtMs < DAY_MS) return false;
      if (toldAtMs !== undefined) rmSync(mark);
      mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
      writeFileSync(mark, "", { flag: "wx", mode: OWNER_ONLY_FILE });
      return true;
    } catch (error) {
      if (errorCode(error) === "EEXIST" && statSync(folder).isDirectory()) return false;
    }
  }
  return ifUnknown;
}
