/** BM25 for passages and for whole sources, with statistics from the searched shelves alone. */
import { isSaidAt, placeOf } from "./catalog";
import { type Pool, POSITIONS } from "./pool";
import type { Query } from "./query";

interface Bm25 {
  k1: number;
  b: number;
}

/** Passages are all short, so their length matters little. Sources range from a line to a day's work. */
const PASSAGE: Bm25 = { k1: 0.8, b: 0.4 };
const SOURCE: Bm25 = { k1: 1.2, b: 1 };

/** What a term in a tool's text counts for in its source. */
const TOOL_SHARE = 0.3;

/** A relative counts for this many times its cosine, up to a bound. */
const RELATIVE_SHARE = 1.25;
const MOST_RELATIVE_SHARE = 0.85;

/** How a pool matches the query's terms. */
export interface PoolWords {
  /** These three go by place. */
  passages: Float32Array;
  /** The rarities of the terms that a passage holds, summed. */
  held: Float32Array;
  /** The share of the query's pairs that stand side by side in a passage. */
  phrases: Float32Array;
  /** By source number. */
  sources: Float32Array;
  /** For each term, the places of the passages that hold it. */
  places: number[][];
  /** The places of the passages that hold any term. */
  matching: number[];
  bestPassage: number;
  bestSource: number;
}

export interface WordScores {
  pools: PoolWords[];
  passageCount: number;
  sourceCount: number;
  terms: TermStatistics[];
}

export interface TermStatistics {
  rarity: number;
  passageCount: number;
  sourceCount: number;
}

interface Sizes {
  passageCount: number;
  sourceCount: number;
  termCount: number;
  sourceLengths: Float32Array;
}

/** Where one term stands in one pool. */
interface Occurrences {
  places: number[];
  counts: number[];
  sources: number[];
  /** In the order of `sources`. */
  sourceCounts: number[];
}

export function scoreWords(pools: readonly Pool[], query: Query): WordScores {
  const sizes = pools.map(measure);
  const passageCount = sum(sizes, (size) => size.passageCount);
  const sourceCount = sum(sizes, (size) => size.sourceCount);
  const averageLength = sum(sizes, (size) => size.termCount) / passageCount;
  const scored = pools.map(({ open, catalog }): PoolWords => ({
    places: [],
    matching: [],
    bestPassage: 0,
    bestSource: 0,
    passages: new Float32Array(open.length),
    held: new Float32Array(open.length),
    phrases: new Float32Array(open.length),
    sources: new Float32Array(catalog.sourceNumbers.size),
  }));
  const postings = pools.map((pool) => query.terms.map((term) => pool.postingsOf(term)));
  const tally = new Float32Array(Math.max(...scored.map(({ sources }) => sources.length)));
  const earned = scored.map(({ passages, sources }) => ({
    passages: new Float32Array(passages.length),
    sources: new Float32Array(sources.length),
  }));
  const terms = query.terms.map((_, term): TermStatistics => {
    const own = pools.map((pool, at) => findOccurrences(pool, postings[at]![term]!, tally));
    const inPassages = countIn(own, "places");
    const inSources = countIn(own, "sources");
    const rarity = rarityOf(inPassages, passageCount);
    own.forEach(({ places }, at) => noteHolders(scored[at]!, places, rarity));

    const relatives = query.relatives[term]!.map(({ term: relative, cosine }) => ({
      share: Math.min(MOST_RELATIVE_SHARE, RELATIVE_SHARE * cosine),
      found: pools.map((pool) => findOccurrences(pool, pool.postingsOf(relative), tally)),
    }));
    for (const { passages, sources } of earned) {
      passages.fill(0);
      sources.fill(0);
    }
    for (const { share, found } of [{ share: 1, found: own }, ...relatives]) {
      // A relative tells no more than the term that it stands in for.
      const ofPassages = share * rarityOf(Math.max(inPassages, countIn(found, "places")), passageCount);
      const ofSources = share * rarityOf(Math.max(inSources, countIn(found, "sources")), sourceCount);
      found.forEach((occurrences, at) => {
        addToPassages(scored[at]!, earned[at]!.passages, pools[at]!, occurrences, ofPassages, averageLength);
        addToSources(scored[at]!, earned[at]!.sources, sizes[at]!, occurrences, ofSources);
      });
    }
    return { rarity, passageCount: inPassages, sourceCount: inSources };
  });

  const weights = query.pairs.map(([first, second]) => Math.min(terms[first]!.rarity, terms[second]!.rarity));
  const totalWeight = sum(weights, (weight) => weight);
  query.pairs.forEach(([first, second], index) => {
    postings.forEach((lists, at) =>
      addPhrase(scored[at]!, pools[at]!, lists[first]!, lists[second]!, weights[index]! / totalWeight),
    );
  });
  return { pools: scored, passageCount, sourceCount, terms };
}

export function sum<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

function measure({ catalog, open }: Pool): Sizes {
  const { sources, termCounts } = catalog;
  const sourceLengths = new Float32Array(catalog.sourceNumbers.size);
  let passageCount = 0;
  let sourceCount = 0;
  let termCount = 0;
  for (let place = 0; place < open.length; place++) {
    const length = termCounts[place]!;
    if (!open[place] || length === 0) continue;
    if (sourceLengths[sources[place]!] === 0) sourceCount++;
    sourceLengths[sources[place]!]! += length;
    passageCount++;
    termCount += length;
  }
  return { passageCount, sourceCount, termCount, sourceLengths };
}

/** `tally` goes by source number. It is all zeros before and after, so that one serves every term. */
function findOccurrences(
  { catalog, open }: Pool,
  postings: readonly number[],
  tally: Float32Array,
): Occurrences {
  const found: Occurrences = { places: [], counts: [], sources: [], sourceCounts: [] };
  for (let start = 0, end = 0, lastPlace = 0; start < postings.length; start = end) {
    const id = Math.floor(postings[start]! / POSITIONS);
    while (end < postings.length && postings[end]! < (id + 1) * POSITIONS) end++;
    const place = placeOf(catalog, id, lastPlace);
    if (place < 0) continue;
    lastPlace = place;
    if (!open[place]) continue;
    const source = catalog.sources[place]!;
    found.places.push(place);
    found.counts.push(end - start);
    if (tally[source] === 0) found.sources.push(source);
    tally[source]! += (end - start) * (isSaidAt(catalog, place) ? 1 : TOOL_SHARE);
  }
  for (let at = 0; at < found.sources.length; at++) {
    found.sourceCounts.push(tally[found.sources[at]!]!);
    tally[found.sources[at]!] = 0;
  }
  return found;
}

function countIn(found: readonly Occurrences[], unit: "places" | "sources"): number {
  return sum(found, (occurrences) => occurrences[unit].length);
}

function noteHolders(scores: PoolWords, places: number[], rarity: number): void {
  scores.places.push(places);
  for (let at = 0; at < places.length; at++) {
    if (scores.held[places[at]!] === 0) scores.matching.push(places[at]!);
    scores.held[places[at]!]! += rarity;
  }
}

/** Of a term and its relatives only the best counts, so `earned` keeps what each passage has of them so far. */
function addToPassages(
  scores: PoolWords,
  earned: Float32Array,
  { catalog }: Pool,
  { places, counts }: Occurrences,
  rarity: number,
  averageLength: number,
): void {
  const { passages } = scores;
  for (let at = 0; at < places.length; at++) {
    const place = places[at]!;
    const score = rarity * saturate(counts[at]!, catalog.termCounts[place]! / averageLength, PASSAGE);
    if (score <= earned[place]!) continue;
    passages[place]! += score - earned[place]!;
    earned[place] = score;
    if (passages[place]! > scores.bestPassage) scores.bestPassage = passages[place]!;
  }
}

/** A source's length is set against those on its own shelf, because a session is far longer than a memory. */
function addToSources(
  scores: PoolWords,
  earned: Float32Array,
  sizes: Sizes,
  { sources, sourceCounts }: Occurrences,
  rarity: number,
): void {
  const averageLength = sizes.termCount / sizes.sourceCount;
  for (let at = 0; at < sources.length; at++) {
    const source = sources[at]!;
    const length = sizes.sourceLengths[source]! / averageLength;
    const score = rarity * saturate(sourceCounts[at]!, length, SOURCE);
    if (score <= earned[source]!) continue;
    scores.sources[source]! += score - earned[source]!;
    earned[source] = score;
    if (scores.sources[source]! > scores.bestSource) scores.bestSource = scores.sources[source]!;
  }
}

function addPhrase(
  { phrases }: PoolWords,
  pool: Pool,
  firsts: readonly number[],
  seconds: readonly number[],
  share: number,
): void {
  let lastId = 0;
  for (let at = 0, next = 0; at < firsts.length && next < seconds.length; at++) {
    while (next < seconds.length - 1 && seconds[next]! <= firsts[at]!) next++;
    if (seconds[next] !== firsts[at]! + 1) continue;
    const id = Math.floor(firsts[at]! / POSITIONS);
    const place = id === lastId ? -1 : placeOf(pool.catalog, id);
    if (place >= 0) phrases[place]! += share;
    lastId = id;
  }
}

function rarityOf(holding: number, total: number): number {
  return Math.log(1 + (total - holding + 0.5) / (holding + 0.5));
}

/** `length` is relative to the average. */
function saturate(count: number, length: number, { k1, b }: Bm25): number {
  return (count * (k1 + 1)) / (count + k1 * (1 - b + b * length));
}
