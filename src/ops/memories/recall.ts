import * as z from "zod";

import type { Caller } from "../../base/memory";
import type { FindRequest, Match } from "../../base/passage";
import { writeIfFree } from "../../store/if-free";
import { successorRowIds, taggedRowIds } from "../../store/memories";
import { countRecalls } from "../../store/memory-writes";
import type { App } from "../app";
import { checkMemory } from "../injections/drift";
import { find } from "../search/find";
import type { Described } from "./describe";
import { Names } from "./inputs";
import { requireCrossing, visibleOwners } from "./reach";
import { weighMemories } from "./weigh";

/** Asked for beyond the limit, since weighing may lift them into it. */
const SPARE_MATCHES = 10;

export const RecallInput = z.object({
  query: z.string().trim().min(1),
  limit: z.coerce.number().int().min(1).max(1000).default(5),
  tags: Names.describe("Any of"),
  exclude_tags: Names,
  min_score: z.number().optional(),
  all: z.boolean().default(false),
});

export interface Recalled {
  /** Its counters are from before this recall. */
  memory: Described;
  score: number;
  cosine?: number;
  labels: string[];
}

export async function recall(
  app: App,
  input: z.output<typeof RecallInput>,
  caller: Caller = "person",
): Promise<Recalled[]> {
  if (input.all) requireCrossing(app, caller);
  const owners = visibleOwners(app, input.all);
  const tagged = (tags: string[]): FindRequest["only"] =>
    tags.length > 0 ? { memories: taggedRowIds(app.db, owners, tags) } : undefined;
  const [only, except] = [tagged(input.tags), tagged(input.exclude_tags)];
  const { matches } = await find(app, {
    query: input.query,
    shelves: owners.map((ownerId) => ({ kind: "memories", ownerId })),
    limit: input.limit + SPARE_MATCHES,
    only,
    except,
    perSource: 1,
  });
  const passes = (rowId: number): boolean =>
    (only?.memories?.includes(rowId) ?? true) && !except?.memories?.includes(rowId);
  const recalled = weighMemories(app, withSuccessors(app, matches, owners, passes), owners)
    .filter((match) => match.score >= (input.min_score ?? 0))
    .slice(0, input.limit)
    .map(({ memory, score, cosine, labels }) => ({
      memory: memory!,
      score,
      cosine,
      labels: [...labels, ...checkMemory(app, memory!)],
    }));
  if (app.mode === "on" && recalled.length > 0) {
    const rowIds = recalled.map(({ memory }) => memory.rowId);
    writeIfFree(app.db, () => countRecalls(app.db, rowIds, Date.now()));
  }
  return recalled;
}

/** A successor comes along even if it shares no word with the query. Weighing gives it its score. */
function withSuccessors(
  app: App,
  matches: readonly Match[],
  owners: readonly number[],
  passes: (rowId: number) => boolean,
): Match[] {
  const bySource = new Map(matches.map((match) => [match.sourceId, match]));
  for (const match of bySource.values()) {
    for (const sourceId of successorRowIds(app.db, match.sourceId, owners)) {
      if (!bySource.has(sourceId) && passes(sourceId))
        bySource.set(sourceId, { ...match, sourceId, score: 0, cosine: undefined });
    }
  }
  return [...bySource.values()];
}
