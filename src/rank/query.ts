const QUERY_CHARS = 600;

/** Of a long paste, the ends are where people say what they want. The rest would only cost time. */
export function boundQuery(query: string): string {
  if (query.length <= QUERY_CHARS) return query;
  return `${query.slice(0, (QUERY_CHARS * 2) / 3)}\n${query.slice(1 - QUERY_CHARS / 3)}`.toWellFormed();
}
