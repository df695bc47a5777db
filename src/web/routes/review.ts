import * as z from "zod";

import type { Memory } from "../../base/memory";
import { acceptSuggestion, dismissSuggestion } from "../../ops/injections/settle-suggestion";
import { openSuggestions } from "../../ops/injections/suggestions";
import { duplicatesSoFar, keepApart, openPair } from "../../ops/memories/duplicates";
import { MergeInput } from "../../ops/memories/merge";
import { excerptOf } from "../markdown";
import { ById, Paged, pageOf, route } from "../route";

const EXCERPT_CHARS = 600;
const QUOTES_SHOWN = 3;

export const reviewRoutes = {
  "GET /duplicates": route(Paged, (app, input) => {
    const { pairs, waiting } = duplicatesSoFar(app);
    const page = pageOf(pairs, input);
    const items = page.items
      .map((near) => openPair(app, near))
      .map((pair) => ({ ...pair, keep: glimpse(pair.keep), discard: glimpse(pair.discard) }));
    return { ...page, items, waiting };
  }),

  "DELETE /duplicates": route(MergeInput, (app, { keep, discard }) => {
    keepApart(app, keep, discard);
    return {};
  }),

  "GET /suggestions": route(Paged, (app, input) => {
    const { items, total } = pageOf(openSuggestions(app), input);
    return {
      total,
      items: items.map(({ quotes, ...rest }) => ({
        ...rest,
        sessions: quotes.length,
        quotes: quotes.slice(0, QUOTES_SHOWN),
      })),
    };
  }),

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
