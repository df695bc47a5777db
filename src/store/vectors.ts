/** Reads and writes the vectors of passages. A shelf is named by its key. */
import type { Database } from "bun:sqlite";

/** Components of the model's unit vectors stay within about ±0.3, so this fills a byte. */
const BYTE_SCALE = 400;

export interface PassageVector {
  passageId: number;
  shelfKey: number;
  vector: Float32Array;
}

/** Another process may have embedded the same passages meanwhile, which is no fault. */
export function addVectors(vectors: Database, items: readonly PassageVector[]): void {
  const insertSigns = vectors.query("INSERT OR IGNORE INTO signs VALUES (?, ?, vec_quantize_binary(?))");
  const insertVector = vectors.query("INSERT OR IGNORE INTO vectors VALUES (?, ?)");
  vectors
    .transaction(() => {
      for (const { passageId, shelfKey, vector } of items) {
        insertSigns.run(shelfKey, passageId, vector);
        insertVector.run(passageId, toBytes(vector));
      }
    })
    .immediate();
}

export function removeVectors(vectors: Database, shelfKey: number, passageIds: readonly number[]): void {
  if (passageIds.length === 0) return;
  const listed = "passage_id IN (SELECT value FROM json_each(?))";
  const ids = JSON.stringify(passageIds);
  vectors
    .transaction(() => {
      vectors.query(`DELETE FROM signs WHERE shelf = ? AND ${listed}`).run(shelfKey, ids);
      vectors.query(`DELETE FROM vectors WHERE ${listed}`).run(ids);
    })
    .immediate();
}

export function embeddedShelves(vectors: Database): number[] {
  return vectors.query("SELECT DISTINCT shelf FROM signs").values().flat() as number[];
}

export function embeddedIds(vectors: Database, shelfKey: number): number[] {
  const [[ids]] = vectors
    .query("SELECT json_group_array(passage_id) FROM signs WHERE shelf = ?")
    .values(shelfKey) as [[string]];
  return JSON.parse(ids);
}

/** The signs of the vectors from `firstId` on, end to end in the order of `ids`. */
export function readSigns(
  vectors: Database,
  shelfKey: number,
  firstId: number,
): { ids: number[]; bits: Uint8Array } {
  const [[ids, bits]] = vectors
    .query(
      `SELECT json_group_array(passage_id), CAST(group_concat(bits, '') AS BLOB)
       FROM signs WHERE shelf = ? AND passage_id >= ?`,
    )
    .values(shelfKey, firstId) as [[string, Uint8Array | null]];
  return { ids: JSON.parse(ids), bits: bits ?? new Uint8Array() };
}

/** Exact to about 0.005. */
export function cosinesTo(
  vectors: Database,
  vector: Float32Array,
  passageIds: readonly number[],
): [passageId: number, cosine: number][] {
  return vectors
    .query(
      `SELECT passage_id, 1 - vec_distance_cosine(vec_int8(embedding), vec_int8(?))
       FROM json_each(?) CROSS JOIN vectors ON passage_id = value`,
    )
    .values(toBytes(vector), JSON.stringify(passageIds)) as [number, number][];
}

function toBytes(vector: Float32Array): Int8Array {
  const bytes = new Int8Array(vector.length);
  for (let at = 0; at < vector.length; at++)
    bytes[at] = Math.max(-127, Math.min(127, Math.round(vector[at]! * BYTE_SCALE)));
  return bytes;
}
