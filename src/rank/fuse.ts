/** The one ranking: a passage's words, its meaning and its source's words, each scaled to the best. */
import type { Pool } from "./pool";
import type { WordScores } from "./words";

const WEIGHTS = { meaning: 0.6, words: 0.3, source: 0.1 };

export interface Candidate {
  pool: Pool;
  place: number;
  score: number;
}

/** Best first. */
export function fuse(pools: readonly Pool[], words: WordScores): Candidate[] {
  const bestCosine = greatest(pools.map((pool) => pool.cosines));
  const bestWords = greatest(words.passages);
  const bestSource = greatest(words.sources.map((sources) => sources.values()));
  const candidates: Candidate[] = [];
  pools.forEach((pool, at) => {
    for (let place = 0; place < pool.open.length; place++) {
      const own =
        (WEIGHTS.meaning * pool.cosines[place]!) / bestCosine +
        (WEIGHTS.words * words.passages[at]![place]!) / bestWords;
      if (own <= 0) continue;
      const source = words.sources[at]!.get(pool.catalog.sourceIds[place]!) ?? 0;
      candidates.push({ pool, place, score: own + (WEIGHTS.source * source) / bestSource });
    }
  });
  return candidates.sort((a, b) => b.score - a.score);
}

function greatest(lists: readonly Iterable<number>[]): number {
  let best = Number.EPSILON;
  for (const list of lists) for (const value of list) if (value > best) best = value;
  return best;
}
