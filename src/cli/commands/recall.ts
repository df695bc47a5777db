import { defineCommand } from "citty";

import { recall, type Recalled, RecallInput } from "../../ops/memories/recall";
import { detailsOf, originOf } from "../../ops/memories/report";
import { isFoundElsewhere } from "../../ops/search/elsewhere";
import { distanceOf } from "../../rank/likeness";
import { openCommandApp } from "../app";
import { MANY, valuesOf } from "../arguments";
import { printFound } from "../fenced";
import { ALL, JSON_FLAG, TAG_FILTER } from "../memory-arguments";
import { memoryJson } from "../memory-json";
import { bold, dim, printJson, tell, yellow } from "../output";

export default defineCommand({
  meta: { description: "Find memories by their words and meaning" },
  args: {
    query: { type: "positional", valueHint: MANY, description: "What to look for, in your own words" },
    limit: { type: "string", alias: "l", valueHint: "N", description: "How many to show (5)" },
    tag: TAG_FILTER,
    "exclude-tag": { type: "string", valueHint: "TAG", description: "Leave out memories with this tag" },
    all: ALL,
    json: JSON_FLAG,
  },
  async run({ args, rawArgs }) {
    const input = RecallInput.parse({
      ...args,
      query: args._.join(" "),
      tags: valuesOf(rawArgs, "tag"),
      exclude_tags: valuesOf(rawArgs, "exclude-tag"),
    });
    using app = openCommandApp();
    const recalled = await recall(app, input);
    if (args.json) printJson(recalled.map(toJson));
    else if (recalled.length > 0)
      printFound(
        recalled.map(render).join("\n\n"),
        recalled.some(({ memory }) => memory.team),
      );
    else tell("No memories found.");
    if (!input.all && (await isFoundElsewhere(app, input.query, ["memories"]))) {
      tell("A memory of another project has these words too: add --all to see.");
    }
  },
});

function toJson({ memory, score, cosine = 0, labels }: Recalled): object {
  return { ...memoryJson(memory), distance: distanceOf(cosine), score, labels };
}

function render({ memory, score, labels }: Recalled, at: number): string {
  const lines = [
    dim(originOf(memory)),
    ...labels.map((label) => yellow(`! ${label}`)),
    ...detailsOf(memory).map(dim),
    ...memory.content.split("\n"),
  ];
  const heading = `${at + 1}. [${bold(memory.title)}] ${dim(`(score: ${score.toFixed(4)})`)}`;
  return [heading, ...lines.map((line) => line && `   ${line}`)].join("\n");
}
