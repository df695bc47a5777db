/** Writes and reads passages. Every write is synchronous and belongs in the caller's transaction. */
import type { Database } from "bun:sqlite";

import type { Indexable, Kind, Passage, Shelf } from "../base/passage";
import type { Redacted } from "../base/redacted";
import { cutText } from "../rank/cut";
import { ROLES } from "../rank/roles";
import { termsOf } from "../rank/terms";
import { kindCode, shelfKey, shelfOfKey, SHELVES_PER_OWNER, termPrefix } from "./shelves";

/** Few enough that a hook never waits long for the write lock. */
const MERGE_PAGES = 200;

interface PassageRow {
  id: number;
  shelf: number;
  source_id: number;
  turn_id: number | null;
  role: number;
  at_ms: number;
  line: number | null;
  heading: Redacted | null;
  text: Redacted;
}

/** Give many items in one call: the word index writes a segment for each call. */
export function indexTexts(db: Database, items: readonly Indexable[]): void {
  if (items.length === 0) return;
  const insertPassage = db.query(
    `INSERT INTO passages (shelf, source_id, turn_id, role, at_ms, term_count, line, heading, text)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  );
  const documents: [id: number | bigint, terms: string][] = [];
  for (const item of items) {
    const shelf = shelfKey(item.shelf);
    const prefix = termPrefix(shelf);
    const headingTerms = item.heading && item.role !== "title" ? termsOf(item.heading) : [];
    for (const piece of cutText(item.text)) {
      const terms = headingTerms.concat(termsOf(piece.text));
      const { lastInsertRowid } = insertPassage.run(
        shelf,
        item.sourceId,
        item.turnId ?? null,
        ROLES.indexOf(item.role),
        Math.round(item.atMs),
        terms.length,
        item.line === undefined ? null : item.line + piece.linesBefore,
        item.heading ?? null,
        piece.text,
      );
      documents.push([lastInsertRowid, terms.length > 0 ? prefix + terms.join(` ${prefix}`) : ""]);
    }
  }
  const insertTerms = db.query("INSERT INTO passage_terms (rowid, terms) VALUES (?, ?)");
  for (const [id, terms] of documents) insertTerms.run(id, terms);
}

export function removeSource(db: Database, kind: Kind, sourceId: number): void {
  removeWhere(db, `source_id = ? AND shelf % ${SHELVES_PER_OWNER} = ${kindCode(kind)}`, sourceId);
}

export function removeTurns(db: Database, turnIds: readonly number[]): void {
  if (turnIds.length === 0) return;
  removeWhere(db, "turn_id IN (SELECT value FROM json_each(?))", JSON.stringify(turnIds));
}

/** The moved passages get new ids, so they are embedded again. */
export function moveShelf(db: Database, from: Shelf, to: Shelf): void {
  const rows = db
    .query<PassageRow, [number]>("SELECT * FROM passages WHERE shelf = ? ORDER BY id")
    .all(shelfKey(from));
  removeWhere(db, "shelf = ?", shelfKey(from));
  indexTexts(
    db,
    rows.map((row) => ({ ...toPassage(row), shelf: to })),
  );
}

/** A removal only marks terms as dead. This rewrites the word index without them; VACUUM then clears the old pages. */
export function purgeIndex(db: Database): void {
  db.run("INSERT INTO passage_terms (passage_terms) VALUES ('optimize')");
}

/** Merges some of the word index's segments, each of which costs every lookup a seek. False once there is only one. */
export function mergeIndex(db: Database, first: boolean): boolean {
  const changes = (): number => db.query("SELECT total_changes()").values()[0]![0] as number;
  const before = changes();
  db.query("INSERT INTO passage_terms (passage_terms, rank) VALUES ('merge', ?)").run(
    first ? -MERGE_PAGES : MERGE_PAGES,
  );
  return changes() - before >= 2;
}

export function lastPassageId(db: Database): number {
  return (db.query("SELECT max(id) FROM passages").values()[0]![0] as number | null) ?? 0;
}

/** In the order asked for, leaving out those that are gone. */
export function loadPassages(db: Database, ids: readonly number[]): Passage[] {
  const select = db.query<PassageRow, [number]>("SELECT * FROM passages WHERE id = ?");
  return ids.flatMap((id) => select.all(id).map(toPassage));
}

/** In the order they were indexed. */
export function passagesOfSource(db: Database, shelf: Shelf, sourceId: number): Passage[] {
  return db
    .query<PassageRow, [number, number]>(
      "SELECT * FROM passages WHERE source_id = ? AND +shelf = ? ORDER BY id",
    )
    .all(sourceId, shelfKey(shelf))
    .map(toPassage);
}

function removeWhere(db: Database, condition: string, value: number | string): void {
  const removed = db
    .query<{ id: number; shelf: number }, [number | string]>(
      `DELETE FROM passages WHERE ${condition} RETURNING id, shelf`,
    )
    .all(value);
  for (const { id } of removed) db.query("DELETE FROM passage_terms WHERE rowid = ?").run(id);
  for (const shelf of new Set(removed.map((row) => row.shelf))) {
    db.query(
      "INSERT INTO shelf_removals VALUES (?, 1) ON CONFLICT DO UPDATE SET removals = removals + 1",
    ).run(shelf);
  }
}

function toPassage(row: PassageRow): Passage {
  return {
    id: row.id,
    shelf: shelfOfKey(row.shelf),
    sourceId: row.source_id,
    role: ROLES[row.role]!,
    text: row.text,
    atMs: row.at_ms,
    turnId: row.turn_id ?? undefined,
    heading: row.heading ?? undefined,
    line: row.line ?? undefined,
  };
}
