import * as z from "zod";

import { parseWhen } from "../../base/dates";
import type { GatherRequest, Hit } from "../../base/hit";
import type { Caller } from "../../base/memory";
import { type Found, type Kind, KINDS } from "../../base/passage";
import { counted } from "../../base/wording";
import { boundQuery } from "../../rank/query";
import type { App } from "../app";
import { requireCrossing } from "../memories/reach";
import { refreshNotes } from "../notes/refresh";
import { hasNewPatterns } from "../privacy/new-rules";
import { appOfProject } from "../projects/find-project";
import { allShelves, projectShelves } from "./scope";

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
  const { limit, all, tags = [] } = input;
  const nowMs = Date.now();
  const sinceMs = input.since === undefined ? undefined : parseWhen(input.since, nowMs);
  const untilMs = input.until === undefined ? undefined : parseWhen(input.until, nowMs, "end");
  const kinds: readonly Kind[] = tags.length > 0 ? ["memories"] : input.kinds?.length ? input.kinds : KINDS;
  const notes = kinds.includes("notes") ? await refreshNotes(app) : undefined;
  const request: GatherRequest = {
    cwd: app.cwd,
    projectRowId: app.project.rowId,
    shelves: all ? allShelves(app, kinds) : await projectShelves(app, kinds, notes?.shelves),
    query: boundQuery(input.query),
    limit,
    all,
    tags,
    sinceMs,
    untilMs,
  };
  const { hits, meaning } =
    (await app.askWorker("gather", request)) ?? (await (await import("./gather")).gatherHits(app, request));
  return {
    hits: hasNewPatterns(app) ? hits.map((hit) => masked(app, hit)) : hits,
    remarks: remarksOn(meaning, notes?.skipped.length ?? 0),
  };
}

function masked({ redact }: App, hit: Hit): Hit {
  const { text, title, heading } = hit;
  return { ...hit, text: redact(text), title: title && redact(title), heading: heading && redact(heading) };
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
