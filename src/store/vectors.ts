/** Reads and writes the vectors of passages. A shelf is named by its key. */
import type { Database } from "bun:sqlite";

/** Components of the model's unit vectors stay within ±0.32, so this fills a byte. */
const BYTE_SCALE = 400;

export interface Neighbour {
  passageId: number;
  cosine: number;
}

export interface PassageVector {
  passageId: number;
  shelfKey: number;
  vector: Float32Array;
}

/** Another process may have embedded the same passages meanwhile, which is no fault. */
export function addVectors(vectors: Database, items: readonly PassageVector[]): void {
  vectors
    .transaction(() => {
      for (const { passageId, shelfKey, vector } of items) {
        if (
          vectors.query("INSERT OR IGNORE INTO embedded VALUES (?, ?)").run(shelfKey, passageId).changes === 0
        )
          continue;
        vectors
          .query("INSERT INTO vectors (rowid, shelf, embedding) VALUES (?, ?, vec_int8(?))")
          .run(passageId, shelfKey, toBytes(vector));
      }
    })
    .immediate();
}

export function removeVectors(vectors: Database, shelfKey: number, passageIds: readonly number[]): void {
  if (passageIds.length === 0) return;
  vectors
    .transaction(() => {
      for (const id of passageIds) {
        vectors.query("DELETE FROM embedded WHERE shelf = ? AND passage_id = ?").run(shelfKey, id);
        vectors.query("DELETE FROM vectors WHERE rowid = ?").run(id);
      }
    })
    .immediate();
}

export function embeddedShelves(vectors: Database): number[] {
  return vectors.query("SELECT DISTINCT shelf FROM embedded").values().flat() as number[];
}

/** Rising. */
export function embeddedIds(vectors: Database, shelfKey: number): number[] {
  const [[ids]] = vectors
    .query("SELECT json_group_array(passage_id) FROM embedded WHERE shelf = ?")
    .values(shelfKey) as [[string]];
  return JSON.parse(ids);
}

/** Changes whenever any process changes the file. */
export function vectorsRevision(vectors: Database): string {
  return ["PRAGMA data_version", "SELECT total_changes()"].map((sql) => vectors.query(sql).values()).join();
}

/** Nearest first. With `among`, only those passages count. */
export function nearestVectors(
  vectors: Database,
  shelfKey: number,
  vector: Float32Array,
  count: number,
  among?: readonly number[],
): Neighbour[] {
  const nearest =
    "SELECT rowid, distance FROM vectors WHERE embedding MATCH vec_int8(?) AND k = ? AND shelf = ?";
  const values = [toBytes(vector), count, shelfKey];
  const rows = among
    ? vectors
        .query(`${nearest} AND rowid IN (SELECT value FROM json_each(?))`)
        .values(...values, JSON.stringify(among))
    : vectors.query(nearest).values(...values);
  return (rows as [number, number][]).map(([passageId, distance]) => ({
    passageId,
    cosine: 1 - (distance / BYTE_SCALE) ** 2 / 2,
  }));
}

function toBytes(vector: Float32Array): Int8Array {
  return Int8Array.from(vector, (value) => Math.max(-127, Math.min(127, Math.round(value * BYTE_SCALE))));
}
