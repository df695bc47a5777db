/** A shelf's signs, laid out by its catalog. A process that lives on keeps them, and reads only what it lacks. */
import type { Database } from "bun:sqlite";

import { type Catalog, isSaidAt, placeOf } from "../rank/catalog";
import type { Signs } from "../rank/signs";
import { Recent } from "./recent";
import { readSigns } from "./vectors";

export interface ShelfSigns extends Signs {
  catalog: Catalog;
  /** The places of the passages that still wait for a vector, rising. */
  pending: number[];
}

const remembered = new Recent<ShelfSigns>();

export function signsOf(
  vectors: Database,
  shelfKey: number,
  catalog: Catalog,
  dimensions: number,
): ShelfSigns {
  const width = dimensions / 8;
  // The tables are made anew when their stamp is stale.
  const [[version]] = vectors.query("PRAGMA schema_version").values() as [[number]];
  const known = remembered.get(vectors, shelfKey, version);
  const signs = known?.catalog === catalog ? known : layOut(catalog, width, known);
  if (signs.pending.length > 0) {
    const { ids, bits } = readSigns(vectors, shelfKey, catalog.ids[signs.pending[0]!]!);
    for (let at = 0; at < ids.length; at++) {
      // A removed passage keeps its vector until the next catch up.
      const place = placeOf(catalog, ids[at]!);
      if (place < 0 || signs.embedded[place]) continue;
      signs.embedded[place] = 1;
      signs.bits.set(bits.subarray(at * width, (at + 1) * width), place * width);
    }
    signs.pending = signs.pending.filter((place) => !signs.embedded[place]);
  }
  remembered.set(vectors, shelfKey, version, signs);
  return signs;
}

function layOut(catalog: Catalog, width: number, known: ShelfSigns | undefined): ShelfSigns {
  const count = catalog.ids.length;
  const signs: ShelfSigns = {
    catalog,
    embedded: new Uint8Array(count),
    bits: new Uint8Array(count * width),
    pending: [],
  };
  let kept = 0;
  // Ids only rise, so the last one is still in its place unless something was removed.
  if (known && catalog.ids[known.embedded.length - 1] === known.catalog.ids.at(-1)) {
    kept = known.embedded.length;
    signs.embedded.set(known.embedded);
    signs.bits.set(known.bits);
    signs.pending = [...known.pending];
  }
  for (let place = kept; place < count; place++) if (isSaidAt(catalog, place)) signs.pending.push(place);
  return signs;
}
