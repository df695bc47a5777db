/** What must never be stored. It lives outside the database, so it binds every sync, restore and import. */
import { appendFileSync, mkdirSync, statSync } from "node:fs";

import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER, readJsonLines } from "../base/files";
import type { Paths } from "../base/paths";

export type HoldReason = "pause" | "exclude" | "off" | "forget";

/** A stretch of time that is kept out: of one project, of one session, or with neither, of everything. */
export interface Hold {
  id: string;
  reason: HoldReason;
  /** The folder finds the project again should the database be lost. `forget` keeps only its hash. */
  project?: { id: string; root: string };
  sessionId?: string;
  fromMs: number;
  /** Absent while it lasts. */
  toMs?: number;
}

export interface Ledger {
  holds: Hold[];
  /** Ids of forgotten sessions and memories, and keys of forgotten turns. Never text. */
  readonly tombstones: ReadonlySet<string>;
}

let lastRead: { stamp: string; tombstones: Set<string> } | undefined;

export function readLedger(paths: Paths): Ledger {
  // A later entry for the same hold replaces the earlier one.
  const holds = new Map(readJsonLines<Hold>(paths.holds).map((hold) => [hold.id, hold]));
  return {
    holds: [...holds.values()],
    // They can be many, and most hooks need none.
    get tombstones() {
      const stamp = `${paths.tombstones}:${statSync(paths.tombstones, { throwIfNoEntry: false })?.size}`;
      if (lastRead?.stamp !== stamp) {
        lastRead = { stamp, tombstones: new Set(readJsonLines<string[]>(paths.tombstones).flat()) };
      }
      return lastRead.tombstones;
    },
  };
}

export function saveHold(paths: Paths, hold: Omit<Hold, "id"> & { id?: string }): void {
  append(paths, paths.holds, { ...hold, id: hold.id ?? crypto.randomUUID() });
}

export function addTombstones(paths: Paths, ids: readonly string[]): void {
  if (ids.length > 0) append(paths, paths.tombstones, ids);
}

function append(paths: Paths, file: string, entry: unknown): void {
  mkdirSync(paths.home, { recursive: true, mode: OWNER_ONLY_FOLDER });
  // The leading line end keeps this entry whole after one that a crash cut short.
  appendFileSync(file, `\n${JSON.stringify(entry)}`, { mode: OWNER_ONLY_FILE, flush: true });
}
