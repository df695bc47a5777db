import { eachTerm, termsOf } from "./terms";

const QUERY_CHARS = 600;

export interface Query {
  /** Each once. */
  terms: string[];
  /** Terms that follow one another, by their places in `terms`. */
  pairs: [first: number, second: number][];
  /** For each term, others that may stand in for it. */
  relatives: Relative[][];
}

export interface Relative {
  term: string;
  cosine: number;
}

/** Of a long paste, the ends are where people say what they want. The rest would only cost time. */
export function boundQuery(query: string): string {
  if (query.length <= QUERY_CHARS) return query;
  return `${query.slice(0, (QUERY_CHARS * 2) / 3)}\n${query.slice(1 - QUERY_CHARS / 3)}`.toWellFormed();
}

export function parseQuery(text: string, relativesOf: (term: string) => Relative[] = () => []): Query {
  const sequence = termsOf(text);
  const terms = [...new Set(sequence)];
  const places = sequence.map((term) => terms.indexOf(term));
  return {
    terms,
    pairs: places.slice(1).map((place, at) => [places[at]!, place]),
    relatives: terms.map((term) => relativesOf(term).filter((one) => !terms.includes(one.term))),
  };
}

/** Where a text has the query's terms, as ranges that do not overlap. */
export function matchingRanges(text: string, terms: readonly string[]): [start: number, end: number][] {
  const ranges: [number, number][] = [];
  eachTerm(text, (term, start, end) => {
    if (!terms.includes(term)) return;
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else ranges.push([start, end]);
  });
  return ranges;
}
