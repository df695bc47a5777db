/** The half of a search that needs the vector file. A search by words alone never loads it. */
import { logFailure } from "../../base/log";
import type { Found } from "../../base/passage";
import { placeOf } from "../../rank/catalog";
import type { Meaning, Pool } from "../../rank/pool";
import { shelfKey } from "../../store/shelves";
import { nearestVectors } from "../../store/vectors";
import type { App } from "../app";
import { backlogOf, embedPassages, withVectors } from "./embed-pending";

const NEAREST_PASSAGES = 128;

/** About a tenth of a second of the model's time. */
const FRESH_PASSAGES = 16;

/** Gives each pool its cosines. Where the vector file cannot be used, the search goes on by words. */
export async function addMeaning(app: App, pools: Pool[], vector: Float32Array): Promise<Found["meaning"]> {
  try {
    await embedFresh(app, pools);
    const backlogs = pools.map((pool) => backlogOf(app, shelfKey(pool.shelf), pool.catalog));
    pools.forEach((pool, at) => {
      pool.meaning = meaningOf(app, pool, vector);
      for (const place of backlogs[at]!.pending) pool.meaning.cosines[place] = Number.NaN;
    });
    return backlogs.some(({ pending }) => pending.length > 0) ? "some" : "all";
  } catch (error) {
    logFailure(app.paths, "search by meaning", error, app.redact);
    for (const pool of pools) pool.meaning = undefined;
    return "none";
  }
}

/** A note that was just edited, or a memory just stored, is found by meaning at once. */
async function embedFresh(app: App, pools: readonly Pool[]): Promise<void> {
  const ids = pools
    .filter(({ shelf }) => shelf.kind !== "sessions")
    .flatMap(({ shelf, catalog }) =>
      backlogOf(app, shelfKey(shelf), catalog).pending.map((place) => catalog.ids[place]!),
    );
  if (ids.length > 0) await embedPassages(app, ids.sort((a, b) => b - a).slice(0, FRESH_PASSAGES));
}

function meaningOf(app: App, { shelf, catalog, open }: Pool, vector: Float32Array): Meaning {
  const among = open.includes(0) ? catalog.ids.filter((_, place) => open[place]) : undefined;
  const nearest = withVectors(app, (vectors) =>
    nearestVectors(vectors, shelfKey(shelf), vector, NEAREST_PASSAGES, among),
  );
  const cosines = new Float32Array(open.length);
  const places: number[] = [];
  for (const { passageId, cosine } of nearest) {
    // A removed passage keeps its vector until the next catch up.
    const place = placeOf(catalog, passageId);
    if (place < 0) continue;
    cosines[place] = cosine;
    places.push(place);
  }
  const horizon = nearest.length === NEAREST_PASSAGES ? nearest.at(-1)!.cosine : 0;
  return { cosines, nearest: places, best: cosines[places[0]!] ?? 0, horizon };
}
