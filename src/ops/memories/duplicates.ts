import type { Database } from "bun:sqlite";

import type { Memory, MemoryText } from "../../base/memory";
import { differInDetail, DUPLICATE_COSINE } from "../../rank/likeness";
import { write } from "../../store/database";
import { memoryByRowId } from "../../store/memories";
import { setApart } from "../../store/memory-pairs";
import { type App, requireWritable } from "../app";
import { DuplicateScan, type NearPair } from "./duplicate-scan";
import { requireMemory, visibleOwners } from "./reach";

/** As long as one request may keep the others waiting. */
const STEP_MS = 15;

export interface DuplicatePair {
  /** The older of the two. */
  keep: Memory;
  discard: Memory;
  cosine: number;
  /** A number or a "not" sets them apart, so they may be two facts. */
  differ: boolean;
}

const scansByStore = new WeakMap<Database, Map<number, DuplicateScan>>();

/** Each embedded memory with its nearest older one of the same owner, likest first. */
export function findDuplicates(app: App, leastCosine: number): DuplicatePair[] {
  const scans = visibleOwners(app).map((ownerId) => new DuplicateScan(ownerId, leastCosine));
  for (const scan of scans) scan.advance(app);
  return likestFirst(app, scans).map((pair) => openPair(app, pair));
}

/** For a door that lives long. Each call compares some more, until no memory is `waiting`. */
export function duplicatesSoFar(app: App): { pairs: NearPair[]; waiting: number } {
  const kept = scansByStore.getOrInsert(app.db, new Map());
  const scans = visibleOwners(app).map((ownerId) =>
    kept.getOrInsert(ownerId, new DuplicateScan(ownerId, DUPLICATE_COSINE)),
  );
  const endMs = performance.now() + STEP_MS;
  const waiting = scans.reduce((sum, scan) => sum + scan.advance(app, endMs), 0);
  return { pairs: likestFirst(app, scans), waiting };
}

export function openPair(app: App, { olderRowId, newerRowId, cosine }: NearPair): DuplicatePair {
  const [keep, discard] = [memoryByRowId(app.db, olderRowId)!, memoryByRowId(app.db, newerRowId)!];
  return { keep, discard, cosine, differ: mayBeTwoFacts(keep, discard) };
}

function mayBeTwoFacts(one: MemoryText, other: MemoryText): boolean {
  return differInDetail(`${one.title}\n${one.content}`, `${other.title}\n${other.content}`);
}

/** The two are not offered as duplicates again. */
export function keepApart(app: App, one: string, other: string): void {
  requireWritable(app);
  const [oneId, otherId] = [requireMemory(app, one).id, requireMemory(app, other).id];
  write(app.db, () => setApart(app.db, oneId, otherId));
}

function likestFirst(app: App, scans: readonly DuplicateScan[]): NearPair[] {
  return scans
    .flatMap((scan) => scan.pairs(app))
    .sort((a, b) => b.cosine - a.cosine || a.newerRowId - b.newerRowId);
}
