import { isSaid, ROLES } from "./roles";

/** What the store knows of a shelf's passages without their text. A passage has the same place in every list. */
export interface Columns {
  /** Rising. */
  ids: number[];
  sourceIds: number[];
  /** Places in `ROLES`. */
  roles: number[];
  termCounts: number[];
  atMs: number[];
}

export interface Catalog extends Columns {
  /** Each passage's source, numbered from 0. */
  sources: Int32Array;
  sourceNumbers: Map<number, number>;
  /** How many passages each source has, by its number. */
  sourceSizes: number[];
}

const SAID = ROLES.map(isSaid);

/** Commands, and sessions that ran at the same time, lie between a passage and the next thing said. */
const NEIGHBOUR_REACH = 60;

export function toCatalog(columns: Columns): Catalog {
  const { sourceIds } = columns;
  const sources = new Int32Array(sourceIds.length);
  const sourceNumbers = new Map<number, number>();
  const sourceSizes: number[] = [];
  for (let place = 0, source = 0; place < sourceIds.length; place++) {
    if (place === 0 || sourceIds[place] !== sourceIds[place - 1]) {
      source = sourceNumbers.get(sourceIds[place]!) ?? sourceNumbers.size;
      sourceNumbers.set(sourceIds[place]!, source);
    }
    sources[place] = source;
    sourceSizes[source] = (sourceSizes[source] ?? 0) + 1;
  }
  return { ...columns, sources, sourceNumbers, sourceSizes };
}

/** A passage's place in the catalog, or -1. `from` is a place that it does not lie before. */
export function placeOf({ ids }: Catalog, passageId: number, from = 0): number {
  let low = from;
  // Where the ids from there on have no gap, as most runs do not, it is as far on as it can be.
  let high = Math.min(ids.length - 1, from + passageId - ids[from]!);
  if (ids[high] === passageId) return high;
  while (low <= high) {
    const middle = (low + high) >>> 1;
    if (ids[middle] === passageId) return middle;
    if (ids[middle]! < passageId) low = middle + 1;
    else high = middle - 1;
  }
  return -1;
}

export function isSaidAt(catalog: Catalog, place: number): boolean {
  return SAID[catalog.roles[place]!]!;
}

/** The place of what was said just before or after in the same source, or -1. */
export function neighbourOf(catalog: Catalog, place: number, step: -1 | 1): number {
  const { sources } = catalog;
  for (
    let at = place + step;
    at >= 0 && at < sources.length && Math.abs(at - place) <= NEIGHBOUR_REACH;
    at += step
  ) {
    if (sources[at] === sources[place] && isSaidAt(catalog, at)) return at;
  }
  return -1;
}
