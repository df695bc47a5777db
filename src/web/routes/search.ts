import * as z from "zod";

import { completeQuery } from "../../ops/search/complete";
import { placeOfHit } from "../../ops/search/place-of-hit";
import { search, SearchInput } from "../../ops/search/search";
import { PASSAGE_CHARS } from "../../rank/cut";
import { boundQuery, matchingRanges, parseQuery } from "../../rank/query";
import { excerptOf } from "../markdown";
import { ById, route } from "../route";

/** In a command or its output, a star is a star. */
const AS_TYPED = ["agent's action", "failed command", "commit"];

export const searchRoutes = {
  "GET /search": route(SearchInput.extend({ typing: z.boolean().default(false) }), async (app, input) => {
    const query = input.typing ? await completeQuery(app, input.query, input) : input.query;
    const { hits, remarks } = await search(app, { ...input, query });
    const { terms } = parseQuery(boundQuery(query));
    return {
      completed: query === input.query ? undefined : query,
      remarks,
      hits: hits.map((hit) => {
        const isMarkdown = hit.kind !== "sessions" || !AS_TYPED.includes(hit.who);
        const text = isMarkdown ? excerptOf(hit.text, 2 * PASSAGE_CHARS) : hit.text;
        return {
          ...hit,
          text,
          marks: { text: matchingRanges(text, terms), title: matchingRanges(hit.title ?? "", terms) },
        };
      }),
    };
  }),

  "GET /hits/:id": route(ById, (app, { id }) => placeOfHit(app, id)),
};
