/** The one ranking. Each signal is scaled to the best in this search, and the signals are summed. */
import { isSaidAt, neighbourOf } from "./catalog";
import { closeness, type Period } from "./period";
import type { Pool } from "./pool";
import { type PoolWords, sum, type WordScores } from "./words";

export const W = {
  meaning: 0.42,
  words: 0.21,
  source: 0.19,
  phrase: 0.07,
  period: 0.2,
  neighbour: 0.15,
  support: 0.2,
  short: 0.4,
  sl: 12,
  tool: 0.5,
  tv: 0.7,
  fl: 0.8,
  least: 0.15,
  sfloor: 0.6,
  title: 0,
  summary: 0,
  prompt: 0,
  plan: 0,
  K: 128,
  per: 4,
  cov: 0,
};

/** Sources beyond the limit that may still overtake, once their neighbours and other passages count. */
const SPARE_SOURCES = 10;

export interface Candidate {
  pool: Pool;
  words: PoolWords;
  place: number;
  score: number;
}

interface Scales {
  cosine: number;
  words: number;
  source: number;
  rarity: number;
}

/** Best first. It holds the best passages of at least `limit` sources, where that many match. */
export function fuse(pools: readonly Pool[], words: WordScores, limit: number, period?: Period): Candidate[] {
  const scales: Scales = {
    cosine: greatest(pools.flatMap((pool) => pool.meaning?.cosines ?? [])),
    words: greatest(words.pools.map((pool) => pool.passages)),
    source: greatest(words.pools.map((pool) => pool.sources)),
    rarity: sum(words.terms, (term) => term.rarity) || 1,
  };
  const scored = pools.map((pool, at) => {
    const own = scoreOwn(pool, words.pools[at]!, scales);
    return {
      pool,
      own,
      words: words.pools[at]!,
      ...addContext(pool, own, words.pools[at]!, scales, period),
    };
  });
  const sourceBests = Float32Array.from(
    scored.flatMap(({ bestBySource }) => [...bestBySource.filter(Boolean)]),
  ).sort();
  const best = sourceBests.at(-1) ?? 0;
  const cutoff = Math.max(Number.EPSILON, sourceBests.at(-limit - SPARE_SOURCES) ?? 0);

  const candidates = scored.flatMap(({ pool, own, words, totals }) => {
    const kept: Candidate[] = [];
    for (let place = 0; place < totals.length; place++) {
      if (totals[place]! < cutoff) continue;
      const beside = isSaidAt(pool.catalog, place)
        ? Math.max(
            own[neighbourOf(pool.catalog, place, -1)] ?? 0,
            own[neighbourOf(pool.catalog, place, 1)] ?? 0,
          )
        : own[place]! / 2;
      kept.push({
        pool,
        place,
        score: totals[place]! + W.neighbour * beside,
        words,
      });
    }
    return addSupport(kept.sort(byScore), best);
  });
  return candidates.sort(byScore);
}

/** What a passage earns by itself: 0 for one that does not match. */
function scoreOwn({ catalog, open, meaning }: Pool, words: PoolWords, scales: Scales): Float32Array {
  const own = new Float32Array(open.length);
  for (let place = 0; place < open.length; place++) {
    const cosine = meaning ? meaning.cosines[place]! : Number.NaN;
    const byWords = words.passages[place]! / scales.words;
    if (!open[place] || (byWords === 0 && !(cosine >= W.least))) continue;
    const coverage = words.held[place]! / scales.rarity;
    const said = isSaidAt(catalog, place);
    let byMeaning: number;
    if (!said) byMeaning = W.tv * coverage * coverage;
    else if (Number.isNaN(cosine)) byMeaning = byWords;
    else byMeaning = (cosine || W.fl * meaning!.horizon) / scales.cosine;
    // The model finds a few words close to anything on their subject, though they tell little.
    if (said && catalog.roles[place] !== 4)
      byMeaning *= Math.min(1, 1 - W.short + (W.short * catalog.termCounts[place]!) / W.sl);
    own[place] =
      W.meaning * Math.max(0, byMeaning) + W.words * byWords * (said ? 1 : W.tool) + W.cov * coverage;
    own[place]! *= 1 + ([W.prompt, 0, W.plan, W.summary, W.title][catalog.roles[place]!] ?? 0);
  }
  return own;
}

function addContext(
  { catalog }: Pool,
  own: Float32Array,
  words: PoolWords,
  scales: Scales,
  period: Period | undefined,
): { totals: Float32Array; bestBySource: Float32Array } {
  // A long session holds more of any query's terms than a memory can, so a shelf is judged partly by its own best.
  const sourceScale = Math.sqrt(scales.source * greatest([words.sources]));
  const totals = new Float32Array(own.length);
  const bestBySource = new Float32Array(words.sources.length);
  for (let place = 0; place < own.length; place++) {
    if (own[place] === 0) continue;
    const source = catalog.sources[place]!;
    const total =
      own[place]! +
      (W.source * words.sources[source]!) / sourceScale +
      W.phrase * words.phrases[place]! +
      (period ? W.period * closeness(period, catalog.atMs[place]!) : 0);
    totals[place] = total;
    if (total > bestBySource[source]!) bestBySource[source] = total;
  }
  return { totals, bestBySource };
}

/** A source that matches well in several passages is about the subject, and does not just mention it. */
function addSupport(candidates: Candidate[], best: number): Candidate[] {
  for (const group of Map.groupBy(candidates, ({ pool, place }) => pool.catalog.sources[place]).values()) {
    const excess = (at: number): number => Math.max(0, (group[at]?.score ?? 0) - W.sfloor * best);
    const support = W.support * (excess(1) + excess(2) / 2);
    for (const candidate of group) candidate.score += support;
  }
  return candidates;
}

function byScore(a: Candidate, b: Candidate): number {
  return b.score - a.score || b.pool.catalog.atMs[b.place]! - a.pool.catalog.atMs[a.place]!;
}

function greatest(lists: readonly Float32Array[]): number {
  let best = Number.EPSILON;
  for (const list of lists) for (let at = 0; at < list.length; at++) if (list[at]! > best) best = list[at]!;
  return best;
}
