import type { Memory } from "../../base/memory";
import { blend } from "../../rank/likeness";
import { readCatalog } from "../../store/catalog";
import { leadingVectors } from "../../store/memory-vectors";
import { shelfKey } from "../../store/shelves";
import { embeddedIds } from "../../store/vectors";
import type { App } from "../app";
import { embedPassages, withVectors } from "../search/embed-pending";
import { visibleOwners } from "./reach";

const PAGE_PASSAGES = 48;

/** Leaves out those that are not embedded yet. */
export function vectorsOf(app: App, memories: readonly Memory[]): { memory: Memory; vector: Float32Array }[] {
  return withVectors(app, (vectors) =>
    memories.flatMap((memory) => {
      const parts = leadingVectors(app.db, vectors, memory);
      return parts ? [{ memory, vector: blend(parts) }] : [];
    }),
  );
}

/** Embeds this project's and the global memories now, without waiting behind sessions. */
export async function embedMemories(
  app: App,
  onProgress?: (done: number, total: number) => void,
): Promise<void> {
  const ids = visibleOwners(app).flatMap((ownerId) => {
    const key = shelfKey({ kind: "memories", ownerId });

    const embedded = new Set(withVectors(app, (vectors) => embeddedIds(vectors, key)));
    return readCatalog(app.db, key).ids.filter((id) => !embedded.has(id));
  });
  for (let start = 0; start < ids.length; start += PAGE_PASSAGES) {
    onProgress?.(start, ids.length);
    if (!(await embedPassages(app, ids.slice(start, start + PAGE_PASSAGES)))) return;
  }
}
