import type { Memory, MemoryText } from "../../base/memory";
import { cosineOfAtLeast, differInDetail, DUPLICATE_COSINE } from "../../rank/likeness";
import { readFact, write, writeFact } from "../../store/database";
import { memoriesOf } from "../../store/memories";
import { type App, requireWritable } from "../app";
import { requireMemory, visibleOwners } from "./reach";
import { vectorsOf } from "./vectors";

export interface DuplicatePair {
  /** The older of the two. */
  keep: Memory;
  discard: Memory;
  cosine: number;
  /** A number or a "not" sets them apart, so they may be two facts. */
  differ: boolean;
}

export interface DuplicateSearch {
  leastCosine?: number;
  /** Only this many of each owner's latest are compared with the rest, which bounds the time. */
  latest?: number;
}

/** Each embedded memory with its nearest older one of the same owner, likest first. */
export function findDuplicates(app: App, search: DuplicateSearch = {}): DuplicatePair[] {
  const { leastCosine = DUPLICATE_COSINE, latest = Infinity } = search;
  const pairs: DuplicatePair[] = [];
  for (const ownerId of visibleOwners(app)) {
    const all = vectorsOf(app, memoriesOf(app.db, [ownerId], ["active"]));
    for (let newer = Math.max(1, all.length - latest); newer < all.length; newer++) {
      const { memory: discard, vector } = all[newer]!;
      let nearest: { keep: Memory; cosine: number } | undefined;
      for (let older = 0; older < newer; older++) {
        const cosine = cosineOfAtLeast(vector, all[older]!.vector, nearest?.cosine ?? leastCosine);
        if (cosine !== undefined && !areSetApart(app, all[older]!.memory, discard))
          nearest = { keep: all[older]!.memory, cosine };
      }
      if (nearest) pairs.push({ ...nearest, discard, differ: mayBeTwoFacts(nearest.keep, discard) });
    }
  }
  return pairs.sort((a, b) => b.cosine - a.cosine);
}

export function mayBeTwoFacts(one: MemoryText, other: MemoryText): boolean {
  return differInDetail(`${one.title}\n${one.content}`, `${other.title}\n${other.content}`);
}

/** The two are not offered as duplicates again. */
export function keepApart(app: App, one: string, other: string): void {
  requireWritable(app);
  write(app.db, () => writeFact(app.db, apartFact(requireMemory(app, one), requireMemory(app, other)), ""));
}

/** `related` links form by themselves. Any other was made by someone who saw two memories. */
function areSetApart(app: App, one: Memory, other: Memory): boolean {
  const areLinked = [...one.links, ...other.links].some(
    ({ targetId, type }) => type !== "related" && (targetId === one.id || targetId === other.id),
  );
  return areLinked || readFact(app.db, apartFact(one, other)) !== undefined;
}

function apartFact(one: Memory, other: Memory): string {
  return `apart ${[one.id, other.id].sort().join(" ")}`;
}
