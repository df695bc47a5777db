/** From a query to finished hits. The worker runs all of it when it is up, because its code is warm. */
import { formatDay } from "../../base/dates";
import type { Gathered, GatherRequest } from "../../base/hit";
import { parseQuery } from "../../rank/query";
import { taggedRowIds } from "../../store/memories";
import { projectByRowId } from "../../store/projects";
import { type App, appAt } from "../app";
import { checkPassage } from "../injections/drift";
import { laterWord } from "../injections/later-word";
import { visibleOwners } from "../memories/reach";
import { type WeighedMatch, weighMemories } from "../memories/weigh";
import { noteShelves } from "../notes/refresh";
import { passageId, toHits } from "./hits";
import { rankPassages } from "./rank-passages";

/** Leaves room in the first hits for other sessions and notes. */
const HITS_PER_SOURCE = 4;
/** Asked for beyond the limit, since ratings and undone work change the order. */
const SPARE_MATCHES = 6;
/** What rewound or reverted work keeps of its score. */
const UNDONE_SHARE = 0.75;
/** How many of the first hits are checked for a later decision. */
const REVIEWED_HITS = 3;

export async function gatherHits(store: App, request: GatherRequest): Promise<Gathered> {
  const { query, limit, tags } = request;
  const app = appAt(store, request.cwd, projectByRowId(store.db, request.projectRowId));
  const owners = visibleOwners(app, request.all);
  const { matches, meaning } = await rankPassages(app, {
    ...request,
    limit: limit + SPARE_MATCHES,
    only: tags.length > 0 ? { memories: taggedRowIds(app.db, owners, tags) } : undefined,
    perSource: HITS_PER_SOURCE,
  });
  const ownNotes = request.all ? (await noteShelves(app)).map(({ ownerId }) => ownerId) : undefined;
  const best = bestChecked(app, weighMemories(app, matches, owners), limit, ownNotes);
  return { hits: toHits(app, withLaterWords(app, best, query).slice(0, limit), query), meaning };
}

/** Checking a match against the repository costs time, so only those that can still make the cut are checked. */
function bestChecked(
  app: App,
  matches: readonly WeighedMatch[],
  limit: number,
  ownNotes?: number[],
): WeighedMatch[] {
  const best: WeighedMatch[] = [];
  for (const match of matches) {
    if (match.score <= (best[limit - 1]?.score ?? -Infinity)) break;
    // A memory is one fact, and one hit opens all of it.
    if (match.memory && best.some(({ memory }) => memory?.id === match.memory!.id)) continue;
    // Another project's note names that project's files.
    const foreign = match.shelf.kind === "notes" && ownNotes?.includes(match.shelf.ownerId) === false;
    const { labels, undone } = foreign ? { labels: [], undone: false } : checkPassage(app, match);
    best.push({
      ...match,
      labels: [...match.labels, ...labels],
      score: match.score * (undone ? UNDONE_SHARE : 1),
    });
    best.sort((a, b) => b.score - a.score);
  }
  return best.slice(0, limit);
}

/** An older decision never appears without the newer one on the same point. */
function withLaterWords(app: App, matches: readonly WeighedMatch[], query: string): WeighedMatch[] {
  const { terms } = parseQuery(query);
  const shownIds = new Set(matches.map((match) => match.id));
  return matches.flatMap((match, at) => {
    const later = at < REVIEWED_HITS ? laterWord(app, match, terms) : undefined;
    if (!later) return match;
    const label = `${passageId(later)} (${formatDay(later.atMs)}) is newer on this point`;
    const older = { ...match, labels: [...match.labels, label] };
    if (shownIds.has(later.id)) return older;
    shownIds.add(later.id);
    return [older, { ...later, score: match.score, labels: checkPassage(app, later).labels }];
  });
}
