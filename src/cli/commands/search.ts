import { defineCommand } from "citty";

import { UserError } from "../../base/errors";
import { TEAM_LABEL } from "../../base/memory";
import { type Kind, KINDS } from "../../base/passage";
import { search, SearchInput } from "../../ops/search/search";
import { openCommandApp } from "../app";
import { MANY, valuesOf } from "../arguments";
import { printFound } from "../fenced";
import { printJson, tell } from "../output";

export default defineCommand({
  meta: { description: "Find passages in past sessions, notes and memories" },
  args: {
    query: { type: "positional", valueHint: MANY, description: "What to look for, in your own words" },
    in: {
      type: "string",
      valueHint: "KIND",
      description: "Only sessions, notes or memories; may be repeated",
    },
    limit: { type: "string", valueHint: "N", description: "How many hits to show, up to 50 (8)" },
    since: {
      type: "string",
      valueHint: "WHEN",
      description: "From this time on, such as 2026-03-09, yesterday or 2w",
    },
    until: { type: "string", valueHint: "WHEN", description: "Up to and including this time" },
    tag: { type: "string", valueHint: "TAG", description: "Only memories with this tag; may be repeated" },
    project: { type: "string", valueHint: "NAME", description: "Look in another project" },
    all: { type: "boolean", description: "Look in every project" },
    json: { type: "boolean", description: "Print JSON" },
  },
  async run({ args, rawArgs }) {
    const kinds = valuesOf(rawArgs, "in").flatMap((value) => value.toLowerCase().split(","));
    const unknown = kinds.find((kind) => !KINDS.includes(kind as Kind));
    if (unknown !== undefined) {
      throw new UserError(`--in does not take ${JSON.stringify(unknown)}.`, {
        remedy: `Name one of: ${KINDS.join(", ")}.`,
      });
    }
    const input = SearchInput.parse({
      ...args,
      query: args._.join(" "),
      kinds: kinds.length > 0 ? kinds : undefined,
      tags: valuesOf(rawArgs, "tag"),
    });
    using app = openCommandApp();
    const { hits, remarks } = await search(app, input);
    const walled = !input.all && !input.project;
    if (args.json) printJson(hits);
    else if (hits.length > 0) {
      const { renderHits } = await import("../render-hits");
      printFound(
        renderHits(hits, input.query, !walled),
        hits.some(({ labels }) => labels.includes(TEAM_LABEL)),
      );
    } else tell(walled ? `Nothing found in ${app.project.name}.` : "Nothing found.");
    for (const remark of remarks) tell(remark);
    if (!walled || (args.json && hits.length > 0)) return;
    const { isFoundElsewhere } = await import("../../ops/search/elsewhere");
    if (await isFoundElsewhere(app, input.query, input.kinds))
      tell("Another project has these words: add --all to see.");
  },
});
