import { termsOf } from "./terms";

const QUERY_CHARS = 600;

export interface Query {
  /** Each once. */
  terms: string[];
  /** Terms that follow one another, by their places in `terms`. */
  pairs: [first: number, second: number][];
}

/** Of a long paste, the ends are where people say what they want. The rest would only cost time. */
export function boundQuery(query: string): string {
  if (query.length <= QUERY_CHARS) return query;
  return `${query.slice(0, (QUERY_CHARS * 2) / 3)}\n${query.slice(1 - QUERY_CHARS / 3)}`.toWellFormed();
}

export function parseQuery(text: string): Query {
  const sequence = termsOf(text);
  const terms = [...new Set(sequence)];
  const places = sequence.map((term) => terms.indexOf(term));
  return { terms, pairs: places.slice(1).map((place, at) => [places[at]!, place]) };
}
