import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";

import { errorMessage, UserError } from "./errors";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER, readJsonLines } from "./files";
import type { Paths } from "./paths";
import type { Redact } from "./redacted";

const ROTATE_AT_BYTES = 256 * 1024;

export interface Failure {
  atMs: number;
  /** What was running, such as `hook` or `catch up`. */
  during: string;
  message: string;
  remedy?: string;
  stack?: string;
}

/** Keeps a failure for `doctor`. It never throws, because the log's disk may be the very fault. */
export function logFailure(paths: Paths, during: string, error: unknown, redact: Redact): void {
  const cause =
    error instanceof UserError
      ? { remedy: error.remedy }
      : { stack: error instanceof Error ? redact(error.stack ?? "") : undefined };
  const failure: Failure = { atMs: Date.now(), during, message: redact(errorMessage(error)), ...cause };
  try {
    mkdirSync(paths.home, { recursive: true, mode: OWNER_ONLY_FOLDER });
    const sizeBytes = statSync(paths.log, { throwIfNoEntry: false })?.size ?? 0;
    if (sizeBytes > ROTATE_AT_BYTES) renameSync(paths.log, olderLog(paths));
    appendFileSync(paths.log, `${JSON.stringify(failure)}\n`, { mode: OWNER_ONLY_FILE });
  } catch {
    // There is nowhere left to report it.
  }
}

export function olderLog(paths: Paths): string {
  return `${paths.log}.1`;
}

/** Oldest first. */
export function readFailures(paths: Paths): Failure[] {
  return readJsonLines<Failure>(paths.log);
}
