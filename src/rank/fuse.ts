/** The one ranking. Each signal is scaled to the best in this search, and the signals are summed. */
import { type Catalog, isSaidAt } from "./catalog";
import { greatestPlaces } from "./greatest";
import { closeness, type Period } from "./period";
import type { Pool } from "./pool";
import { ROLES } from "./roles";
import { surroundingMeans } from "./surroundings";
import { type PoolWords, sum, type WordScores } from "./words";

const WEIGHTS = {
  meaning: 0.23,
  surroundings: 0.19,
  words: 0.17,
  held: 0.1,
  source: 0.14,
  brevity: 0.055,
  phrase: 0.12,
  period: 0.26,
};

/** A source gains this share of what its next passages score above `GOOD_SHARE` of the best. */
const SUPPORT_SHARE = 0.3;
const GOOD_SHARE = 0.7;

/** Below this, texts are unrelated. */
const LEAST_COSINE = 0.2;
/** The best cosine earns full marks only from here on. */
const FAIR_COSINE = 0.3;
/** The model finds a few words close to anything on their subject, so fewer terms than this count for less. */
const FULL_TERMS = 16;
/** What a tool's text, which has no vector, earns for meaning when it holds all the query's terms. */
const TOOL_MEANING = 0.7;
/** A summary repeats what its session said first-hand. */
const SUMMARY_SHARE = 0.92;

/** Sources beyond the limit that may still overtake, once their other passages count. */
const SPARE_SOURCES = 10;

const TITLE = ROLES.indexOf("title");
const SUMMARY = ROLES.indexOf("summary");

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

interface ScoredPool {
  pool: Pool;
  words: PoolWords;
  /** The places of the passages that match at all. */
  matching: number[];
  /** By place. */
  totals: Float32Array;
  bestBySource: Float32Array;
}

/** Best first. It holds the best passages of at least `limit` sources, where that many match. */
export function fuse(pools: readonly Pool[], words: WordScores, limit: number, period?: Period): Candidate[] {
  const scales: Scales = {
    cosine: Math.max(FAIR_COSINE, ...pools.map((pool) => pool.meaning?.best ?? 0)),
    words: Math.max(Number.EPSILON, ...words.pools.map((pool) => pool.bestPassage)),
    source: Math.max(Number.EPSILON, ...words.pools.map((pool) => pool.bestSource)),
    rarity: sum(words.terms, (term) => term.rarity) || 1,
  };
  const scored = pools.map((pool, at) => scorePool(pool, words.pools[at]!, scales, period));
  const leaders = scored
    .flatMap(({ bestBySource }) =>
      greatestPlaces(bestBySource, limit + SPARE_SOURCES).map((source) => bestBySource[source]!),
    )
    .sort((a, b) => b - a);
  const cutoff = leaders[limit + SPARE_SOURCES - 1] ?? 0;
  return scored.flatMap((pool) => addSupport(candidatesOf(pool, cutoff), leaders[0]!)).sort(byScore);
}

function scorePool(pool: Pool, words: PoolWords, scales: Scales, period: Period | undefined): ScoredPool {
  const { catalog, meaning } = pool;
  const matching = words.matching.concat(
    meaning?.measured.filter((place) => words.held[place] === 0 && meaning.cosines[place]! >= LEAST_COSINE) ??
      [],
  );
  const bySource = scoreSources(catalog, words, scales);
  const { likeness, weights } = weighSaid(pool, words, scales);
  const surroundings = surroundingMeans(catalog, likeness, weights);
  const totals = new Float32Array(catalog.ids.length);
  const bestBySource = new Float32Array(words.sources.length);
  for (let at = 0; at < matching.length; at++) {
    const place = matching[at]!;
    const source = catalog.sources[place]!;
    const byWords = words.passages[place]! / scales.words;
    const heldShare = words.held[place]! / scales.rarity;
    totals[place] =
      (isSaidAt(catalog, place)
        ? scoreSaid(catalog, place, likeness[place]!, byWords) + WEIGHTS.surroundings * surroundings[place]!
        : scoreTool(heldShare, byWords)) +
      WEIGHTS.held * heldShare +
      bySource[source]! +
      WEIGHTS.phrase * words.phrases[place]! +
      (period ? WEIGHTS.period * closeness(period, catalog.atMs[place]!) : 0);
    if (totals[place]! > bestBySource[source]!) bestBySource[source] = totals[place]!;
  }
  return { pool, words, matching, totals, bestBySource };
}

/** By source number. Each is set against its own shelf, because a session is far longer than a memory. */
function scoreSources({ ids, sourceSizes }: Catalog, words: PoolWords, scales: Scales): Float32Array {
  const scale = Math.sqrt(scales.source * words.bestSource) || 1;
  const averageSize = ids.length / sourceSizes.length;
  // Among many passages, one is more likely to match by chance.
  const brevityOf = (source: number): number => (averageSize / sourceSizes[source]!) ** 0.25;
  return words.sources.map(
    (score, source) => (WEIGHTS.source * score) / scale + WEIGHTS.brevity * brevityOf(source),
  );
}

/** By place: how like the query a passage is, by its words where it has no vector, and how much it says. */
function weighSaid(
  { catalog, open, meaning }: Pool,
  words: PoolWords,
  scales: Scales,
): { likeness: Float32Array; weights: Float32Array } {
  const likeness = new Float32Array(open.length);
  const weights = new Float32Array(open.length);
  for (let place = 0; place < open.length; place++) {
    if (!open[place] || !isSaidAt(catalog, place)) continue;
    const cosine = meaning ? meaning.cosines[place]! : Number.NaN;
    likeness[place] = Number.isNaN(cosine)
      ? words.passages[place]! / scales.words
      : Math.max(0, cosine) / scales.cosine;
    weights[place] = Math.min(1, (catalog.termCounts[place]! + 1) / (2 * FULL_TERMS));
  }
  return { likeness, weights };
}

function scoreSaid(catalog: Catalog, place: number, likeness: number, byWords: number): number {
  const role = catalog.roles[place];
  const fullness = role === TITLE ? 1 : Math.min(1, (1 + catalog.termCounts[place]! / FULL_TERMS) / 2);
  return (
    (WEIGHTS.meaning * likeness * fullness + WEIGHTS.words * byWords) * (role === SUMMARY ? SUMMARY_SHARE : 1)
  );
}

function scoreTool(heldShare: number, byWords: number): number {
  const completeness = heldShare ** 2;
  return (
    (WEIGHTS.meaning + WEIGHTS.surroundings) * TOOL_MEANING * completeness +
    (WEIGHTS.words * byWords * (1 + completeness)) / 2
  );
}

/** Best first. */
function candidatesOf({ pool, words, matching, totals }: ScoredPool, cutoff: number): Candidate[] {
  return matching
    .filter((place) => totals[place]! >= cutoff)
    .map((place) => ({ pool, words, place, score: totals[place]! }))
    .sort(byScore);
}

/** A source that matches well in several passages is about the subject, and does not just mention it. */
function addSupport(candidates: Candidate[], best: number): Candidate[] {
  for (const group of Map.groupBy(candidates, ({ pool, place }) => pool.catalog.sources[place]).values()) {
    const excess = (at: number): number => Math.max(0, (group[at]?.score ?? 0) - GOOD_SHARE * best);
    const support = SUPPORT_SHARE * (excess(1) + excess(2) / 2);
    for (const candidate of group) candidate.score += support;
  }
  return candidates;
}

/** Of equals, the newer comes first. */
function byScore(a: Candidate, b: Candidate): number {
  return b.score - a.score || b.pool.catalog.atMs[b.place]! - a.pool.catalog.atMs[a.place]!;
}
