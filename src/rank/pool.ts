import type { FindRequest, Shelf } from "../base/passage";
import type { Catalog } from "./catalog";

/** More than the terms of any passage. */
export const POSITIONS = 4096;

/** One shelf in one search. Its typed arrays go by a passage's place in the catalog. */
export interface Pool {
  shelf: Shelf;
  catalog: Catalog;
  /** 1 for a passage that passes the filters. The others count for nothing, not even in statistics. */
  open: Uint8Array;
  /** Everywhere that a term stands, rising: passage id × `POSITIONS` + position. */
  postingsOf(term: string): number[];
  /** Absent in a search by words alone. */
  meaning?: Meaning;
}

export interface Meaning {
  /** Exact for the `measured` places, and else estimated. NaN for a passage that has no vector. */
  cosines: Float32Array;
  measured: number[];
  best: number;
}

export function openPlaces(shelf: Shelf, catalog: Catalog, request: FindRequest): Uint8Array {
  const open = new Uint8Array(catalog.ids.length).fill(1);
  const { sinceMs = -Infinity, untilMs = Infinity } = request;
  const only = request.only?.[shelf.kind];
  const except = request.except?.[shelf.kind] ?? [];
  if (!only && except.length === 0 && sinceMs === -Infinity && untilMs === Infinity) return open;

  const openSources = new Uint8Array(catalog.sourceNumbers.size).fill(only ? 0 : 1);
  for (const id of only ?? []) openSources[catalog.sourceNumbers.get(id) ?? -1] = 1;
  for (const id of except) openSources[catalog.sourceNumbers.get(id) ?? -1] = 0;
  const { atMs, sources } = catalog;
  for (let place = 0; place < open.length; place++) {
    if (!openSources[sources[place]!] || atMs[place]! < sinceMs || atMs[place]! > untilMs) open[place] = 0;
  }
  return open;
}
