/** The half of a search that needs the vector file. A search by words alone never loads it. */
import { logFailure } from "../../base/log";
import type { FindRequest, Found } from "../../base/passage";
import { DIMENSIONS } from "../../embed/model-id";
import { placeOf } from "../../rank/catalog";
import { greatestPlaces } from "../../rank/greatest";
import type { Meaning, Pool } from "../../rank/pool";
import { estimateCosines, signTable } from "../../rank/signs";
import type { PoolWords, WordScores } from "../../rank/words";
import { type ShelfSigns, signsOf } from "../../store/shelf-signs";
import { shelfKey } from "../../store/shelves";
import { cosinesTo } from "../../store/vectors";
import type { App } from "../app";
import { embedPassages, withVectors } from "./embed-pending";

/** How many passages of a shelf get their exact cosine: the nearest by estimate, and the best by words. */
const EXACT_NEAREST = 120;
const EXACT_BY_WORDS = 60;

/** An edit makes all of a note's passages new. This many take the model about a second. */
const EDIT_PASSAGES = 160;
/** Of more than that, a search takes only the newest, and leaves the rest to catch up. */
const BACKLOG_PASSAGES = 16;
/** The gate runs in a hook, which the user and every other session's hooks wait for. */
const GATE_PASSAGES = 4;

/** Gives each pool its cosines. Where the vector file cannot be used, the search goes on by words. */
export async function addMeaning(
  app: App,
  pools: Pool[],
  words: WordScores,
  vector: Float32Array,
  { limit, withEvidence }: FindRequest,
): Promise<Found["meaning"]> {
  const readAll = (): ShelfSigns[] =>
    withVectors(app, (vectors) =>
      pools.map(({ shelf, catalog }) => signsOf(vectors, shelfKey(shelf), catalog, DIMENSIONS)),
    );
  try {
    let signs = readAll();
    // A note that was just edited, or a memory just stored, is found by meaning at once.
    const fresh = signs.flatMap(({ catalog, pending }, at) =>
      pools[at]!.shelf.kind === "sessions"
        ? []
        : pending
            .slice(pending.length > EDIT_PASSAGES ? -BACKLOG_PASSAGES : 0)
            .map((place) => catalog.ids[place]!),
    );
    if (fresh.length > 0) {
      const newest = fresh.sort((a, b) => b - a);
      await embedPassages(app, newest.slice(0, withEvidence ? GATE_PASSAGES : EDIT_PASSAGES));
      signs = readAll();
    }
    const table = signTable(vector);
    withVectors(app, (vectors) => {
      pools.forEach((pool, at) => {
        const cosines = estimateCosines(signs[at]!, pool.open, table);
        const exact = shortlist(cosines, words.pools[at]!, limit).map((place) => pool.catalog.ids[place]!);
        pool.meaning = refine(pool, cosines, cosinesTo(vectors, vector, exact));
      });
    });
    return signs.some(({ pending }) => pending.length > 0) ? "some" : "all";
  } catch (error) {
    logFailure(app.paths, "search by meaning", error, app.redact);
    for (const pool of pools) pool.meaning = undefined;
    return "none";
  }
}

function shortlist(estimates: Float32Array, words: PoolWords, limit: number): number[] {
  const nearest = greatestPlaces(estimates, Math.max(EXACT_NEAREST, 2 * limit));
  return [...new Set([...nearest, ...greatestPlaces(words.passages, EXACT_BY_WORDS)])];
}

function refine({ catalog }: Pool, cosines: Float32Array, exact: readonly [number, number][]): Meaning {
  const meaning: Meaning = { cosines, measured: [], best: 0 };
  for (const [passageId, cosine] of exact) {
    const place = placeOf(catalog, passageId);
    cosines[place] = cosine;
    meaning.measured.push(place);
    meaning.best = Math.max(meaning.best, cosine);
  }
  return meaning;
}
