/** What ranking knows of a shelf's passages without their text. A passage has the same place in every list. */
export interface Catalog {
  /** Rising. */
  ids: number[];
  sourceIds: number[];
  /** Places in `ROLES`. */
  roles: number[];
  termCounts: number[];
  atMs: number[];
}

/** A passage's place in the catalog, or -1. */
export function placeOf({ ids }: Catalog, passageId: number): number {
  let low = 0;
  let high = ids.length - 1;
  while (low <= high) {
    const middle = (low + high) >>> 1;
    if (ids[middle] === passageId) return middle;
    if (ids[middle]! < passageId) low = middle + 1;
    else high = middle - 1;
  }
  return -1;
}
