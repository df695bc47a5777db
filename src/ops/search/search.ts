import { z } from "zod";

import { parseWhen } from "../../base/dates";
import { KINDS, type Shelf } from "../../base/passage";
import { counted } from "../../base/wording";
import type { App } from "../app";
import { refreshNotes } from "../notes/refresh";
import { appOfProject } from "../projects/find-project";
import { find } from "./find";
import { type Hit, toHits } from "./hits";
import { allShelves, projectShelves } from "./scope";

/** Leaves room in the first hits for other sessions and notes. */
const HITS_PER_SOURCE = 4;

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

export async function search(here: App, input: z.output<typeof SearchInput>): Promise<Searched> {
  const app = appOfProject(here, input.project);
  const nowMs = Date.now();
  const sinceMs = input.since === undefined ? undefined : parseWhen(input.since, nowMs);
  const untilMs = input.until === undefined ? undefined : parseWhen(input.until, nowMs, "end");
  const kinds = input.kinds?.length ? input.kinds : KINDS;
  const notes = kinds.includes("notes") ? await refreshNotes(app) : undefined;
  const shelves: Shelf[] = input.all
    ? allShelves(app, kinds)
    : [
        ...(await projectShelves(
          app,
          kinds.filter((kind) => kind !== "notes"),
        )),
        ...(notes?.shelves ?? []),
      ];

  const { query, limit } = input;
  const found = await find(app, { query, shelves, limit, sinceMs, untilMs, perSource: HITS_PER_SOURCE });
  const remarks: string[] = [];
  if (found.meaning === "none") remarks.push("This search went by words alone. `keepsake doctor` says why.");
  if (found.meaning === "some") {
    remarks.push(
      "Some passages are not embedded yet, and were searched by words alone. `keepsake sync` finishes that.",
    );
  }
  if (notes?.skipped.length) {
    remarks.push(
      `${counted(notes.skipped.length, "note")} could not be read. \`keepsake notes check\` says why.`,
    );
  }
  return { hits: toHits(app, found.matches, query), remarks };
}
