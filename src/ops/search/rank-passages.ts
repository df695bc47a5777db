import type { FindRequest, Found, Match } from "../../base/passage";
import { relativesOf } from "../../embed/related-terms";
import { isSaidAt, neighbourOf } from "../../rank/catalog";
import { evidenceOf } from "../../rank/evidence";
import { type Candidate, fuse } from "../../rank/fuse";
import { periodOf } from "../../rank/period";
import { openPlaces, type Pool } from "../../rank/pool";
import { boundQuery, parseQuery } from "../../rank/query";
import { ROLES } from "../../rank/roles";
import { widen } from "../../rank/widen";
import { scoreWords } from "../../rank/words";
import { readCatalog, readPostings } from "../../store/catalog";
import { loadPassages } from "../../store/passages";
import { shelfKey } from "../../store/shelves";
import type { App } from "../app";

const EVIDENCE_PASSAGES = 3;

/** Ranks in this process: by meaning too where `app.embed` gives a vector, and else by words alone. */
export async function rankPassages(app: App, request: FindRequest): Promise<Found> {
  const text = boundQuery(request.query);
  // The gate was fitted on the prompt's own words, and relatives would double the time of a long one.
  const query = parseQuery(text, request.withEvidence || request.literal ? undefined : relativesOf);
  const pools = request.shelves.flatMap((shelf): Pool[] => {
    const catalog = readCatalog(app.db, shelfKey(shelf));
    const open = openPlaces(shelf, catalog, request);
    const postingsOf = (term: string): number[] => readPostings(app.db, shelfKey(shelf), catalog, term);
    return open.includes(1) ? [{ shelf, catalog, open, postingsOf }] : [];
  });
  if (pools.length === 0) return { matches: [], meaning: "all" };

  const embedding = app.embed(text);
  const words = scoreWords(pools, query);
  const vector = await embedding;
  const meaning = vector
    ? await (await import("./meaning")).addMeaning(app, pools, words, vector, request)
    : "none";
  const candidates = fuse(pools, words, request.limit, periodOf(text, Date.now()));
  if (!request.withEvidence) return { matches: loadMatches(app, candidates, request), meaning };

  const telling = candidates.filter(({ pool, place }) => ROLES[pool.catalog.roles[place]!] !== "command");
  const matches = loadMatches(app, telling, request).map((match) => {
    const ofSource = telling.filter(
      ({ pool, place }) =>
        pool.shelf.kind === match.shelf.kind && pool.catalog.sourceIds[place] === match.sourceId,
    );
    return { ...match, evidence: evidenceOf(ofSource.slice(0, EVIDENCE_PASSAGES), query, words) };
  });
  return { matches, meaning };
}

function loadMatches(app: App, candidates: readonly Candidate[], request: FindRequest): Match[] {
  const { limit, perSource = limit } = request;
  const matches: Match[] = [];
  const shownIds = new Set<number>();
  const textsBySource = new Map<string, string[]>();
  for (const { pool, place, score } of candidates) {
    if (matches.length >= limit) break;
    const { catalog, shelf } = pool;
    const source = `${shelf.kind} ${catalog.sourceIds[place]}`;
    const texts = textsBySource.get(source) ?? [];
    if (texts.length >= perSource || shownIds.has(catalog.ids[place]!)) continue;
    const [passage] = loadPassages(app.db, [catalog.ids[place]!]);
    if (!passage || texts.some((shown) => shown.includes(passage.text))) continue;

    const match: Match = {
      ...passage,
      score,
      cosine: pool.meaning && (pool.meaning.cosines[place] || 0),
    };
    if (shelf.kind === "sessions" && isSaidAt(catalog, place)) {
      const reached = { [-1]: place, [1]: place };
      const { text, wholeIds } = widen(passage, (step) => {
        const at = (reached[step] = neighbourOf(catalog, reached[step], step));
        return pool.open[at] && !shownIds.has(catalog.ids[at]!)
          ? loadPassages(app.db, [catalog.ids[at]!])[0]
          : undefined;
      });
      match.text = text;
      for (const id of wholeIds) shownIds.add(id);
    }
    textsBySource.set(source, [...texts, match.text]);
    matches.push(match);
  }
  return matches;
}
