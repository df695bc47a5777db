import type { Database } from "bun:sqlite";

import type { Memory } from "../base/memory";
import { shelfKey } from "./shelves";

/** The vectors of a memory's title and of the start of its content, at any scale. Nothing while one is missing. */
export function leadingVectors(db: Database, vectors: Database, memory: Memory): Int8Array[] | undefined {
  const stored = db
    .query(
      "SELECT min(id) FROM passages INDEXED BY passages_by_source WHERE source_id = ? AND shelf = ? GROUP BY role",
    )
    .values(memory.rowId, shelfKey({ kind: "memories", ownerId: memory.ownerId }))
    .map(([id]) =>
      vectors
        .query<{ embedding: Uint8Array }, [number]>("SELECT embedding FROM vectors WHERE passage_id = ?")
        .get(id as number),
    );
  if (stored.length === 0 || stored.includes(null)) return undefined;
  return stored.map((row) => new Int8Array(row!.embedding));
}
