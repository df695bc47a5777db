import { z } from "zod";

import { formatDay, parseWhen } from "../../base/dates";
import type { Caller } from "../../base/memory";
import { type Found, type Kind, KINDS } from "../../base/passage";
import { counted } from "../../base/wording";
import { boundQuery, parseQuery } from "../../rank/query";
import { taggedRowIds } from "../../store/memories";
import type { App } from "../app";
import { checkPassage } from "../injections/drift";
import { laterWord } from "../injections/later-word";
import { requireCrossing, visibleOwners } from "../memories/reach";
import { type WeighedMatch, weighMemories } from "../memories/weigh";
import { refreshNotes } from "../notes/refresh";
import { appOfProject } from "../projects/find-project";
import { find } from "./find";
import { type Hit, passageId, toHits } from "./hits";
import { allShelves, projectShelves } from "./scope";

/** Leaves room in the first hits for other sessions and notes. */
const HITS_PER_SOURCE = 4;
/** Asked for beyond the limit, since ratings and undone work change the order. */
const SPARE_MATCHES = 6;
/** What rewound or reverted work keeps of its score. */
const UNDONE_SHARE = 0.75;
/** How many of the first hits are checked for a later decision. */
const REVIEWED_HITS = 3;

export const SearchInput = z.object({
  query: z.string().trim().min(1).describe("What to look for, in plain words"),
  kinds: z.array(z.enum(KINDS)).optional().describe("Where to look; everywhere by default"),
  limit: z.coerce.number().int().min(1).max(50).default(8),
  all: z.boolean().default(false).describe("Look in every project"),
  project: z.string().optional().describe("Look in this project instead"),
  since: z.string().optional().describe("Such as 2026-03-09, yesterday or 2w"),
  until: z.string().optional(),
  tags: z.array(z.string()).optional().describe("Only memories with one of these tags"),
});

export interface Searched {
  /** Best first. */
  hits: Hit[];
  /** What the searcher should know about how complete the hits are. */
  remarks: string[];
}

export async function search(
  here: App,
  input: z.output<typeof SearchInput>,
  caller: Caller = "person",
): Promise<Searched> {
  if (input.all || input.project) requireCrossing(here, caller);
  const app = appOfProject(here, input.project);
  const { query, limit, all, tags = [] } = input;
  const nowMs = Date.now();
  const sinceMs = input.since === undefined ? undefined : parseWhen(input.since, nowMs);
  const untilMs = input.until === undefined ? undefined : parseWhen(input.until, nowMs, "end");
  const kinds: readonly Kind[] = tags.length > 0 ? ["memories"] : input.kinds?.length ? input.kinds : KINDS;
  const notes = kinds.includes("notes") ? await refreshNotes(app) : undefined;
  const owners = visibleOwners(app, all);

  const found = await find(app, {
    query,
    shelves: all ? allShelves(app, kinds) : await projectShelves(app, kinds, notes?.shelves),
    limit: limit + SPARE_MATCHES,
    sinceMs,
    untilMs,
    only: tags.length > 0 ? { memories: taggedRowIds(app.db, owners, tags) } : undefined,
    perSource: HITS_PER_SOURCE,
  });
  const best = bestChecked(app, weighMemories(app, found.matches, owners), limit);
  const hits = toHits(app, withLaterWords(app, best, query).slice(0, limit), query);
  return { hits, remarks: remarksOn(found.meaning, notes?.skipped.length ?? 0) };
}

/** Checking a match against the repository costs time, so only those that can still make the cut are checked. */
function bestChecked(app: App, matches: readonly WeighedMatch[], limit: number): WeighedMatch[] {
  const best: WeighedMatch[] = [];
  for (const match of matches) {
    if (match.score <= (best[limit - 1]?.score ?? -Infinity)) break;
    // A memory is one fact, and one hit opens all of it.
    if (match.memory && best.some(({ memory }) => memory?.id === match.memory!.id)) continue;
    const { labels, undone } = checkPassage(app, match);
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
  const { terms } = parseQuery(boundQuery(query));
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

function remarksOn(meaning: Found["meaning"], skippedNotes: number): string[] {
  const remarks = {
    all: [],
    some: [
      "Some passages are not embedded yet, and were searched by words alone. `keepsake sync` finishes that.",
    ],
    none: ["This search went by words alone. `keepsake doctor` says why."],
  }[meaning];
  if (skippedNotes === 0) return remarks;
  return [
    ...remarks,
    `${counted(skippedNotes, "note")} could not be read. \`keepsake notes check\` says why.`,
  ];
}
