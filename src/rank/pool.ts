import type { FindRequest, Shelf } from "../base/passage";
import type { Catalog } from "./catalog";

/** One shelf in one search. Its typed arrays go by a passage's place in the catalog. */
export interface Pool {
  shelf: Shelf;
  catalog: Catalog;
  /** 1 for a passage that passes the filters. The others count for nothing, not even in statistics. */
  open: Uint8Array;
  /** For each term of the query, the ids of the passages that hold it: rising, and once for each time. */
  postings: number[][];
  /** 0 for all but the nearest passages. */
  cosines: Float32Array;
}

export function openPlaces(shelf: Shelf, catalog: Catalog, request: FindRequest): Uint8Array {
  const open = new Uint8Array(catalog.ids.length).fill(1);
  const { sinceMs = -Infinity, untilMs = Infinity } = request;
  const only = request.only?.[shelf.kind] && new Set(request.only[shelf.kind]);
  const except = new Set(request.except?.[shelf.kind]);
  if (!only && except.size === 0 && sinceMs === -Infinity && untilMs === Infinity) return open;
  for (let place = 0; place < open.length; place++) {
    const sourceId = catalog.sourceIds[place]!;
    const atMs = catalog.atMs[place]!;
    if (atMs < sinceMs || atMs > untilMs || except.has(sourceId) || (only && !only.has(sourceId)))
      open[place] = 0;
  }
  return open;
}
