/** Finds the memories that say nearly the same as a text, or something related. */
import type { Memory, MemoryText } from "../../base/memory";
import { memoryByRowId } from "../../store/memories";
import type { App } from "../app";
import { find } from "../search/find";

export const RELATED_COSINE = 0.7;
export const DUPLICATE_COSINE = 0.88;

export interface Neighbour {
  memory: Memory;
  cosine: number;
}

/** Nearest first. */
export async function findNeighbours(
  app: App,
  text: MemoryText,
  owners: readonly number[],
): Promise<Neighbour[]> {
  const { matches } = await find(app, {
    query: `${text.title}\n${text.content}`.slice(0, 800),
    shelves: owners.map((ownerId) => ({ kind: "memories", ownerId })),
    limit: 5,
    perSource: 1,
  });
  return matches
    .flatMap(({ sourceId, cosine = 0 }) => {
      const memory = cosine >= RELATED_COSINE ? memoryByRowId(app.db, sourceId) : undefined;
      return memory ? [{ memory, cosine }] : [];
    })
    .sort((a, b) => b.cosine - a.cosine);
}
