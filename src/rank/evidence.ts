/** Measures how strongly a source bears on a query, on a scale that holds from one store to another. */
import type { Evidence } from "../base/passage";
import { neighbourOf } from "./catalog";
import { commonTerms } from "./common-words" with { type: "macro" };
import type { Candidate } from "./fuse";
import type { Query } from "./query";
import { isUnspaced } from "./terms";
import { sum, type WordScores } from "./words";

const COMMON_TERMS: readonly string[] = commonTerms();

/** A store is taken to hold this much more, so that a term is not common just because the store is small. */
const PRIOR = { sources: 10, passages: 300 };

/** A source of this many passages must hold a term twice as often to count as holding it. */
const LONG_SOURCE = 150;

/** `best` are a source's best candidates, best first. */
export function evidenceOf(best: readonly Candidate[], query: Query, words: WordScores): Evidence {
  const { pool, words: poolWords, place: first } = best[0]!;
  const { catalog, meaning } = pool;
  const source = catalog.sources[first]!;
  const terms = query.terms.map((term, at) => {
    const { passageCount, sourceCount } = words.terms[at]!;
    const weight = weightOf(term);
    const places = poolWords.places[at]!.filter((place) => catalog.sources[place] === source);
    return {
      weight,
      places,
      held: places.length / (places.length + 0.3 + catalog.sourceSizes[source]! / LONG_SOURCE),
      bySources: weight * scaledRarity(sourceCount, words.sourceCount + PRIOR.sources),
      byPassages: weight * scaledRarity(passageCount, words.passageCount + PRIOR.passages),
    };
  });
  const together = best.map(({ place }) => {
    const near = [place, neighbourOf(catalog, place, -1), neighbourOf(catalog, place, 1)];
    return sum(terms, (term) => (near.some((one) => term.places.includes(one)) ? term.bySources : 0));
  });
  const cosines = isReadByModel(query)
    ? best.map(({ place }) => meaning?.cosines[place] ?? Number.NaN).filter((cosine) => !Number.isNaN(cosine))
    : [];
  return {
    size: sum(terms, (term) => term.weight),
    amount: Math.sqrt(Math.max(...together) * sum(terms, (term) => term.bySources * term.held)),
    share: sum(terms, (term) => term.byPassages * term.held) / (sum(terms, (term) => term.byPassages) + 0.2),
    cosine: cosines.length > 0 ? sum(cosines, (cosine) => cosine) / cosines.length : undefined,
  };
}

/** The model knows English. It finds any two texts in another script alike. */
function isReadByModel({ terms }: Query): boolean {
  return terms.filter((term) => term.charCodeAt(0) > 0x7f).length * 2 < terms.length;
}

/** How much of a telling word a term is. */
function weightOf(term: string): number {
  const codes = [term.charCodeAt(0), term.charCodeAt(1)];
  // Hiragana spells Japanese grammar, and any pair of unspaced characters overlaps the next.
  if (codes.some((code) => code >= 0x3041 && code <= 0x309f)) return 0;
  if (isUnspaced(term)) return 0.5;
  return term.length === 1 || Number(term) < 100 || COMMON_TERMS.includes(term) ? 0.25 : 1;
}

/** 1 for a term that is nowhere, and near 0 for one that is everywhere. */
function scaledRarity(holding: number, total: number): number {
  return Math.log(total / (holding + 0.5)) / Math.log(total / 0.5);
}
