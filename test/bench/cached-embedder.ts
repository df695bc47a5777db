import { Database } from "bun:sqlite";

import type { Embedder } from "../../src/base/passage";
import { MODEL_ID } from "../../src/embed/model-id";

/** Keeps the model's answers in a file, so that no text is embedded twice. */
export function cachedEmbedder(embed: Embedder, path = ":memory:"): Embedder {
  const cache = new Database(path);
  cache.run(`
    PRAGMA busy_timeout = 10000;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS vectors (hash TEXT PRIMARY KEY, vector BLOB)`);
  return async (text) => {
    const hash = String(Bun.hash(MODEL_ID + text));
    const [[kept] = []] = cache
      .query("SELECT vector FROM vectors WHERE hash = ?")
      .values(hash) as Uint8Array[][];
    if (kept) return new Float32Array(kept.slice().buffer);
    const vector = await embed(text);
    if (vector) cache.query("INSERT OR REPLACE INTO vectors VALUES (?, ?)").run(hash, vector);
    return vector;
  };
}
