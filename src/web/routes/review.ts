import * as z from "zod";

import type { Memory } from "../../base/memory";
import { acceptSuggestion, dismissSuggestion } from "../../ops/injections/settle-suggestion";
import { openSuggestions } from "../../ops/injections/suggestions";
import { findDuplicates, keepApart } from "../../ops/memories/duplicates";
import { MergeInput } from "../../ops/memories/merge";
import { excerptOf } from "../markdown";
import { ById, NoInput, Paged, pageOf, route } from "../route";

const EXCERPT_CHARS = 600;
/** Comparing every pair of a large project is left to `automerge`. */
const LATEST_COMPARED = 500;

export const reviewRoutes = {
  "GET /duplicates": route(Paged, (app, input) => {
    const { items, total } = pageOf(findDuplicates(app, { latest: LATEST_COMPARED }), input);
    return {
      total,
      items: items.map((pair) => ({ ...pair, keep: glimpse(pair.keep), discard: glimpse(pair.discard) })),
    };
  }),

  "DELETE /duplicates": route(MergeInput, (app, { keep, discard }) => {
    keepApart(app, keep, discard);
    return {};
  }),

  "GET /suggestions": route(NoInput, (app) => openSuggestions(app)),

  "POST /suggestions/:id": route(
    ById.extend({ wording: z.string().trim().optional() }),
    (app, { id, wording }) => acceptSuggestion(app, id, wording),
  ),

  "DELETE /suggestions/:id": route(ById, (app, { id }) => dismissSuggestion(app, id)),
};

function glimpse({
  id,
  title,
  content,
  updatedAtMs,
  team,
}: Memory): Pick<Memory, "id" | "title" | "updatedAtMs" | "team"> & { excerpt: string } {
  return { id, title, updatedAtMs, team, excerpt: excerptOf(content, EXCERPT_CHARS) };
}
