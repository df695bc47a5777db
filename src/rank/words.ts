/** BM25 for passages and for whole sources, with statistics from the searched shelves alone. */
import { placeOf } from "./catalog";
import type { Pool } from "./pool";
import { isSaid, ROLES } from "./roles";

const SATURATION = 1.2;
const LENGTH_NORMALISATION = 0.75;
const TOOL_WEIGHT = 0.5;

export interface WordScores {
  /** For each pool, by place. */
  passages: Float32Array[];
  /** For each pool, by source id. */
  sources: Map<number, number>[];
  /** For each term of the query. */
  rarities: number[];
  passageCounts: number[];
}

export function scoreWords(pools: readonly Pool[], termCount: number): WordScores {
  let passageCount = 0;
  let totalLength = 0;
  const sourceLengths = pools.map(({ catalog, open }) => {
    const lengths = new Map<number, number>();
    for (let place = 0; place < open.length; place++) {
      if (!open[place]) continue;
      const sourceId = catalog.sourceIds[place]!;
      passageCount++;
      totalLength += catalog.termCounts[place]!;
      lengths.set(sourceId, (lengths.get(sourceId) ?? 0) + catalog.termCounts[place]!);
    }
    return lengths;
  });
  const sourceCount = sourceLengths.reduce((sum, lengths) => sum + lengths.size, 0);
  const scores: WordScores = {
    passages: pools.map((pool) => new Float32Array(pool.open.length)),
    sources: pools.map(() => new Map()),
    rarities: [],
    passageCounts: [],
  };
  for (let term = 0; term < termCount; term++) {
    const counts = pools.map((pool) => countTerm(pool, pool.postings[term]!));
    const holding = counts.reduce((sum, count) => sum + count.byPlace.size, 0);
    const passageRarity = rarity(holding, passageCount);
    const sourceRarity = rarity(
      counts.reduce((sum, count) => sum + count.bySource.size, 0),
      sourceCount,
    );
    scores.rarities.push(passageRarity);
    scores.passageCounts.push(holding);
    counts.forEach(({ byPlace, bySource }, at) => {
      const { catalog } = pools[at]!;
      for (const [place, count] of byPlace) {
        const weight = isSaid(ROLES[catalog.roles[place]!]!) ? 1 : TOOL_WEIGHT;
        const length = (catalog.termCounts[place]! * passageCount) / totalLength;
        scores.passages[at]![place]! += weight * passageRarity * saturate(count, length);
      }
      for (const [sourceId, count] of bySource) {
        const length = (sourceLengths[at]!.get(sourceId)! * sourceCount) / totalLength;
        const sources = scores.sources[at]!;
        sources.set(sourceId, (sources.get(sourceId) ?? 0) + sourceRarity * saturate(count, length));
      }
    });
  }
  return scores;
}

function countTerm(
  { catalog, open }: Pool,
  passageIds: readonly number[],
): { byPlace: Map<number, number>; bySource: Map<number, number> } {
  const byPlace = new Map<number, number>();
  const bySource = new Map<number, number>();
  for (const id of passageIds) {
    const place = placeOf(catalog, id);
    if (!open[place]) continue;
    const sourceId = catalog.sourceIds[place]!;
    byPlace.set(place, (byPlace.get(place) ?? 0) + 1);
    bySource.set(sourceId, (bySource.get(sourceId) ?? 0) + 1);
  }
  return { byPlace, bySource };
}

function rarity(holding: number, total: number): number {
  return Math.log(1 + (total - holding + 0.5) / (holding + 0.5));
}

/** `length` is relative to the average. */
function saturate(count: number, length: number): number {
  return (count * (SATURATION + 1)) / (count + SATURATION * (1 - LENGTH_NORMALISATION * (1 - length)));
}
