/** What must never be stored. It lives outside the database, so it binds every sync, restore and import. */
import { appendFileSync, mkdirSync } from "node:fs";

import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER, readJsonLines } from "../base/files";
import type { Paths } from "../base/paths";

export type HoldReason = "pause" | "exclude" | "off" | "forget";

/** A stretch of time that is kept out: of one project, of one session, or with neither, of everything. */
export interface Hold {
  id: string;
  reason: HoldReason;
  /** The folder finds the project again should the database be lost. */
  project?: { id: string; root: string };
  sessionId?: string;
  fromMs: number;
  /** Absent while it lasts. */
  toMs?: number;
}

export interface Ledger {
  holds: Hold[];
  /** Ids of forgotten sessions and memories, and keys of forgotten turns. Never text. */
  tombstones: Set<string>;
}

/** A later entry for the same hold replaces the earlier one. */
type Entry = { hold: Hold } | { tombstones: string[] };

export function readLedger(paths: Paths): Ledger {
  const holds = new Map<string, Hold>();
  const tombstones = new Set<string>();
  for (const entry of readJsonLines<Entry>(paths.ledger)) {
    if ("hold" in entry) holds.set(entry.hold.id, entry.hold);
    else for (const id of entry.tombstones) tombstones.add(id);
  }
  return { holds: [...holds.values()], tombstones };
}

export function saveHold(paths: Paths, hold: Omit<Hold, "id"> & { id?: string }): void {
  append(paths, { hold: { ...hold, id: hold.id ?? crypto.randomUUID() } });
}

export function addTombstones(paths: Paths, ids: readonly string[]): void {
  if (ids.length > 0) append(paths, { tombstones: [...ids] });
}

function append(paths: Paths, entry: Entry): void {
  mkdirSync(paths.home, { recursive: true, mode: OWNER_ONLY_FOLDER });
  // The leading line end keeps this entry whole after one that a crash cut short.
  appendFileSync(paths.ledger, `\n${JSON.stringify(entry)}`, { mode: OWNER_ONLY_FILE, flush: true });
}
