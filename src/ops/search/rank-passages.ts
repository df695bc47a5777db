import type { FindRequest, Found, Match } from "../../base/passage";
import { placeOf } from "../../rank/catalog";
import { fuse } from "../../rank/fuse";
import { openPlaces, type Pool } from "../../rank/pool";
import { boundQuery } from "../../rank/query";
import { termsOf } from "../../rank/terms";
import { scoreWords } from "../../rank/words";
import { readCatalog, readPostings } from "../../store/catalog";
import { loadPassages } from "../../store/passages";
import { shelfKey } from "../../store/shelves";
import { nearestVectors } from "../../store/vectors";
import type { App } from "../app";
import { backlogOf, embedPassages, withVectors } from "./embed-pending";

export async function rankPassages(app: App, request: FindRequest): Promise<Found> {
  const query = boundQuery(request.query);
  const vector = await app.embed(query);
  if (vector) {
    const fresh = request.shelves
      .filter((shelf) => shelf.kind !== "sessions")
      .flatMap((shelf) => backlogOf(app, shelfKey(shelf)).pending.map((passage) => passage.id));
    if (fresh.length > 0) await embedPassages(app, fresh.slice(-16));
  }
  const terms = [...new Set(termsOf(query))];
  let waiting = false;
  const pools = request.shelves.map((shelf): Pool => {
    const key = shelfKey(shelf);
    const catalog = readCatalog(app.db, key);
    const open = openPlaces(shelf, catalog, request);
    const cosines = new Float32Array(open.length);
    if (vector) {
      waiting ||= backlogOf(app, key).pending.length > 0;
      const among = open.includes(0) ? catalog.ids.filter((_, place) => open[place]) : undefined;
      for (const near of withVectors(app, (vectors) => nearestVectors(vectors, key, vector, 200, among))) {
        cosines[placeOf(catalog, near.passageId)] = near.cosine;
      }
    }
    return { shelf, catalog, open, cosines, postings: terms.map((term) => readPostings(app.db, key, term)) };
  });
  const matches: Match[] = [];
  const taken = new Map<string, number>();
  for (const { pool, place, score } of fuse(pools, scoreWords(pools, terms.length))) {
    if (matches.length >= request.limit) break;
    const source = `${pool.shelf.kind} ${pool.catalog.sourceIds[place]}`;
    taken.set(source, (taken.get(source) ?? 0) + 1);
    if (taken.get(source)! > (request.perSource ?? Infinity)) continue;
    for (const passage of loadPassages(app.db, [pool.catalog.ids[place]!])) {
      matches.push({ ...passage, score, cosine: vector && pool.cosines[place] });
    }
  }
  return { matches, meaning: vector ? (waiting ? "some" : "all") : "none" };
}
