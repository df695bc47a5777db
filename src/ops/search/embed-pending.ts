/** Keeps the vector file in step with the passages. "Not yet embedded" means absent from that file. */
import type { Database } from "bun:sqlite";
import { existsSync } from "node:fs";

import { MODEL_ID } from "../../embed/model-id";
import { isSaidAt, placeOf } from "../../rank/catalog";
import { filledShelves, readCatalog } from "../../store/catalog";
import { storeId } from "../../store/database";
import { loadPassages } from "../../store/passages";
import { shelfKey } from "../../store/shelves";
import { withVectorFile } from "../../store/vector-file";
import { addVectors, embeddedIds, embeddedShelves, removeVectors } from "../../store/vectors";
import type { App } from "../app";

const PAGE_PASSAGES = 48;

interface Backlog {
  embeddedCount: number;
  pending: { id: number; atMs: number }[];
}

/** Embeds what has no vector, newest first, and gives how many that was. It stops where there is no model. */
export async function embedPending(
  app: App,
  onProgress?: (doneCount: number, totalCount: number) => void,
): Promise<number> {
  dropDeadVectors(app);
  const pending = filledShelves(app.db)
    .flatMap((key) => backlogOf(app, key).pending)
    .sort((a, b) => b.atMs - a.atMs)
    .map((passage) => passage.id);
  for (let start = 0; start < pending.length; start += PAGE_PASSAGES) {
    const page = pending.slice(start, start + PAGE_PASSAGES);
    if (!(await embedPassages(app, page))) return start;
    onProgress?.(start + page.length, pending.length);
  }
  return pending.length;
}

/** Over the whole store: how many passages have a vector, and how many wait for one. */
export function embeddingCounts(app: App): { embedded: number; pending: number } {
  const counts = { embedded: 0, pending: 0 };
  for (const key of filledShelves(app.db)) {
    const backlog = backlogOf(app, key);
    counts.embedded += backlog.embeddedCount;
    counts.pending += backlog.pending.length;
  }
  return counts;
}

/** Erases the vectors of passages that were removed. */
export function dropDeadVectors(app: App): void {
  if (!existsSync(app.paths.vectors)) return;
  withVectors(app, (vectors) => {
    for (const key of embeddedShelves(vectors)) {
      // Read in this order, a passage that another process adds meanwhile cannot look removed.
      const ids = embeddedIds(vectors, key);
      const catalog = readCatalog(app.db, key);
      removeVectors(
        vectors,
        key,
        ids.filter((id) => placeOf(catalog, id) < 0),
      );
    }
  });
}

/** It does not make the vector file, so it also serves where sqlite-vec cannot run. */
function backlogOf(app: App, key: number): Backlog {
  const catalog = readCatalog(app.db, key);
  const embedded = new Set(
    existsSync(app.paths.vectors) ? withVectors(app, (vectors) => embeddedIds(vectors, key)) : [],
  );
  const backlog: Backlog = { embeddedCount: 0, pending: [] };
  catalog.ids.forEach((id, place) => {
    if (embedded.has(id)) backlog.embeddedCount++;
    else if (isSaidAt(catalog, place)) backlog.pending.push({ id, atMs: catalog.atMs[place]! });
  });
  return backlog;
}

/** False where there is no model. */
export async function embedPassages(app: App, ids: readonly number[]): Promise<boolean> {
  const passages = loadPassages(app.db, ids);
  const made = await Promise.all(passages.map((passage) => app.embed(passage.text)));
  if (made.includes(undefined)) return false;
  // One that was forgotten while the model worked must not leave a vector behind.
  const kept = new Set(loadPassages(app.db, ids).map((passage) => passage.id));
  const items = passages
    .map((passage, at) => ({ passageId: passage.id, shelfKey: shelfKey(passage.shelf), vector: made[at]! }))
    .filter((item) => kept.has(item.passageId));
  withVectors(app, (vectors) => addVectors(vectors, items));
  return true;
}

export function withVectors<Result>(app: App, use: (vectors: Database) => Result): Result {
  return withVectorFile(app.paths, { storeId: storeId(app.db), model: MODEL_ID }, use);
}
