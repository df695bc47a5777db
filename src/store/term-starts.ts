import type { Database } from "bun:sqlite";

import type { Shelf } from "../base/passage";
import { shelfKey, termPrefix } from "./shelves";

/** The ids of passages with a term from `first` to `last`, once for each time that it occurs. */
export function passagesWithTerms(
  db: Database,
  shelves: readonly Shelf[],
  first: string,
  last: string,
  limit: number,
): number[] {
  const select = db.query("SELECT doc FROM passage_postings WHERE term >= ? AND term <= ? LIMIT ?");
  const ids: number[] = [];
  for (const shelf of shelves) {
    const prefix = termPrefix(shelfKey(shelf));
    ids.push(...(select.values(prefix + first, prefix + last, limit - ids.length).flat() as number[]));
    if (ids.length >= limit) break;
  }
  return ids;
}
