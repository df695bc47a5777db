/** Reads what ranking needs of a shelf. A process that lives on keeps it, and reads only what was added. */
import type { Database } from "bun:sqlite";

import { type Catalog, type Columns, toCatalog } from "../rank/catalog";
import { POSITIONS } from "../rank/pool";
import { termPrefix } from "./shelves";

const REMEMBERED_SHELVES = 24;

const remembered = new WeakMap<Database, Map<number, { removals: number; catalog: Catalog }>>();

/** The same object comes back for as long as the shelf is unchanged. */
export function readCatalog(db: Database, shelfKey: number): Catalog {
  const shelves = remembered.get(db) ?? new Map<number, { removals: number; catalog: Catalog }>();
  remembered.set(db, shelves);
  const removals =
    db
      .query<{ removals: number }, [number]>("SELECT removals FROM shelf_removals WHERE shelf = ?")
      .get(shelfKey)?.removals ?? 0;
  const known = shelves.get(shelfKey)?.removals === removals ? shelves.get(shelfKey)!.catalog : undefined;
  const added = readAfter(db, shelfKey, known?.ids.at(-1) ?? 0);
  const catalog = known ? joined(known, added) : toCatalog(added);

  shelves.delete(shelfKey);
  shelves.set(shelfKey, { removals, catalog });
  if (shelves.size > REMEMBERED_SHELVES) shelves.delete(shelves.keys().next().value!);
  return catalog;
}

/** Where a term stands on a shelf, in the form of `Pool.postings`. */
export function readPostings(db: Database, shelfKey: number, term: string): number[] {
  const [[ids]] = db
    .query(`SELECT json_group_array(doc * ${POSITIONS} + offset) FROM passage_postings WHERE term = ?`)
    .values(termPrefix(shelfKey) + term) as [[string]];
  return JSON.parse(ids);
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
