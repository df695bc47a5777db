/** Compares each memory of one owner with all the others. It can stop and go on, and then compares only what changed. */
import { cosineOfAtLeast } from "../../rank/likeness";
import { memoryByRowId } from "../../store/memories";
import { activeVersions, pairsSetApart } from "../../store/memory-pairs";
import type { App } from "../app";
import { vectorsOf } from "./vectors";

/** Kept for each memory, so that another takes over when the nearest is merged away or set apart. */
const NEAREST_KEPT = 8;
/** How soon a memory that has no vector yet is looked at again. */
const RETRY_MS = 2000;

interface Compared {
  rowId: number;
  version: number;
  createdAtMs: number;
  id: string;
  vector: Float32Array;
  /** Older ones, the likest first. */
  nearest: { older: Compared; cosine: number }[];
}

export interface NearPair {
  olderRowId: number;
  newerRowId: number;
  cosine: number;
}

export class DuplicateScan {
  private readonly compared = new Map<number, Compared>();
  private readonly unembeddedAtMs = new Map<number, number>();

  constructor(
    private readonly ownerId: number,
    private readonly leastCosine: number,
  ) {}

  /** Works until `endMs` of `performance.now()`, and gives how many memories it has not come to. */
  advance(app: App, endMs: number = Infinity): number {
    const versions = activeVersions(app.db, this.ownerId);
    for (const { rowId, version } of this.compared.values())
      if (versions.get(rowId) !== version) this.compared.delete(rowId);
    const waiting = [...versions.keys()].filter((rowId) => !this.compared.has(rowId));
    const untried = waiting.filter((rowId) => !this.unembeddedAtMs.has(rowId));
    const retryBeforeMs = performance.now() - RETRY_MS;
    const retried = waiting.filter((rowId) => (this.unembeddedAtMs.get(rowId) ?? Infinity) < retryBeforeMs);
    let done = 0;
    for (const rowId of [...untried, ...retried]) {
      this.compare(app, rowId);
      done++;
      if (performance.now() > endMs) break;
    }
    return Math.max(0, untried.length - done);
  }

  /** Each memory with its nearest older one. */
  pairs(app: App): NearPair[] {
    const areApart = pairsSetApart(app.db);
    return [...this.compared.values()].flatMap((newer) => {
      const found = newer.nearest.find(({ older }) => this.isCurrent(older) && !areApart(older.id, newer.id));
      return found ? { olderRowId: found.older.rowId, newerRowId: newer.rowId, cosine: found.cosine } : [];
    });
  }

  private compare(app: App, rowId: number): void {
    const memory = memoryByRowId(app.db, rowId);
    const vector = memory && vectorsOf(app, [memory])[0]?.vector;
    if (!vector) return void this.unembeddedAtMs.set(rowId, performance.now());
    this.unembeddedAtMs.delete(rowId);
    const { id, version, createdAtMs } = memory;
    const added: Compared = { rowId, id, version, createdAtMs, vector, nearest: [] };
    for (const other of this.compared.values()) {
      const cosine = cosineOfAtLeast(vector, other.vector, this.leastCosine);
      if (cosine === undefined) continue;
      const isNewer = createdAtMs === other.createdAtMs ? id > other.id : createdAtMs > other.createdAtMs;
      const [newer, older] = isNewer ? [added, other] : [other, added];
      newer.nearest = [...newer.nearest.filter((near) => this.isCurrent(near.older)), { older, cosine }]
        .sort((a, b) => b.cosine - a.cosine)
        .slice(0, NEAREST_KEPT);
    }
    this.compared.set(rowId, added);
  }

  private isCurrent(memory: Compared): boolean {
    return this.compared.get(memory.rowId) === memory;
  }
}
