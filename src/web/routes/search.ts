import { placeOfHit } from "../../ops/search/place-of-hit";
import { search, SearchInput } from "../../ops/search/search";
import { boundQuery, matchingRanges, parseQuery } from "../../rank/query";
import { ById, route } from "../route";

export const searchRoutes = {
  "GET /search": route(SearchInput, async (app, input) => {
    const { hits, remarks } = await search(app, input);
    const { terms } = parseQuery(boundQuery(input.query));
    return {
      remarks,
      hits: hits.map((hit) => ({
        ...hit,
        marks: { text: matchingRanges(hit.text, terms), title: matchingRanges(hit.title ?? "", terms) },
      })),
    };
  }),

  "GET /hits/:id": route(ById, (app, { id }) => placeOfHit(app, id)),
};
