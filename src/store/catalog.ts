/** Reads what ranking needs of a shelf. A process that lives on keeps it, and reads only what was added. */
import type { Database } from "bun:sqlite";

import { type Catalog, type Columns, toCatalog } from "../rank/catalog";
import { POSITIONS } from "../rank/pool";
import { Recent } from "./recent";
import { termPrefix } from "./shelves";

const LONG_POSTINGS = 100;
const KEPT_TERMS = 300;

const remembered = new Recent<Catalog>();
let keptPostings = new WeakMap<Catalog, Map<string, number[]>>();

/** The same object comes back for as long as the shelf is unchanged. */
export function readCatalog(db: Database, shelfKey: number): Catalog {
  const removals =
    db
      .query<{ removals: number }, [number]>("SELECT removals FROM shelf_removals WHERE shelf = ?")
      .get(shelfKey)?.removals ?? 0;
  const known = remembered.get(db, shelfKey, removals);
  const added = readAfter(db, shelfKey, known?.ids.at(-1) ?? 0);
  const catalog = known ? joined(known, added) : toCatalog(added);
  remembered.set(db, shelfKey, removals, catalog);
  return catalog;
}

/** Where a term stands on a shelf, in the form of `Pool.postings`. Long lists are kept while the catalog is current. */
export function readPostings(db: Database, shelfKey: number, catalog: Catalog, term: string): number[] {
  const kept = keptPostings.get(catalog) ?? new Map<string, number[]>();
  keptPostings.set(catalog, kept);
  if (kept.has(term)) return kept.get(term)!;
  const [[listed]] = db
    .query(`SELECT json_group_array(doc * ${POSITIONS} + offset) FROM passage_postings WHERE term = ?`)
    .values(termPrefix(shelfKey) + term) as [[string]];
  const postings: number[] = JSON.parse(listed);
  if (postings.length >= LONG_POSTINGS && kept.size < KEPT_TERMS) kept.set(term, postings);
  return postings;
}

/** They would go at the shelf's next change anyway. */
export function forgetPostings(): void {
  keptPostings = new WeakMap();
}

export function holdsAllTerms(db: Database, shelfKey: number, terms: readonly string[]): boolean {
  const expression = terms.map((term) => `"${termPrefix(shelfKey)}${term}"`).join(" ");
  return Boolean(db.query("SELECT 1 FROM passage_terms WHERE passage_terms MATCH ? LIMIT 1").get(expression));
}

/** The keys of all shelves that hold a passage. */
export function filledShelves(db: Database): number[] {
  const next = db.query<{ shelf: number | null }, [number]>(
    "SELECT min(shelf) AS shelf FROM passages WHERE shelf > ?",
  );
  const keys: number[] = [];
  for (let key = next.get(-1)!.shelf; key !== null; key = next.get(key)!.shelf) keys.push(key);
  return keys;
}

/** Columns cross from SQLite as JSON, which is several times as fast as a row at a time. */
function readAfter(db: Database, shelfKey: number, afterId: number): Columns {
  const [columns] = db
    .query(
      `SELECT json_group_array(id), json_group_array(source_id), json_group_array(role),
         json_group_array(term_count), json_group_array(at_ms)
       FROM passages INDEXED BY passages_by_shelf WHERE shelf = ? AND id > ?`,
    )
    .values(shelfKey, afterId) as [string[]];
  const [ids, sourceIds, roles, termCounts, atMs] = columns.map((column) => JSON.parse(column));
  return { ids, sourceIds, roles, termCounts, atMs };
}

function joined(known: Catalog, added: Columns): Catalog {
  if (added.ids.length === 0) return known;
  return toCatalog({
    ids: known.ids.concat(added.ids),
    sourceIds: known.sourceIds.concat(added.sourceIds),
    roles: known.roles.concat(added.roles),
    termCounts: known.termCounts.concat(added.termCounts),
    atMs: known.atMs.concat(added.atMs),
  });
}
