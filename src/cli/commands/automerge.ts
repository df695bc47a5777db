import { defineCommand } from "citty";

import { UserError } from "../../base/errors";
import type { Memory } from "../../base/memory";
import { oneLine } from "../../base/wording";
import type { App } from "../../ops/app";
import { describe } from "../../ops/memories/describe";
import { type DuplicatePair, findDuplicates } from "../../ops/memories/duplicates";
import { link } from "../../ops/memories/link";
import { merge } from "../../ops/memories/merge";
import { nameOf } from "../../ops/memories/report";
import { embedMemories } from "../../ops/memories/vectors";
import { cosineAt, distanceOf, DUPLICATE_COSINE } from "../../rank/likeness";
import { openCommandApp } from "../app";
import { memoryJson } from "../memory-json";
import { bold, hasTerminal, print, printJson, tell, yellow } from "../output";
import { progressBar } from "../progress";
import { tellChange } from "../tell-change";

export default defineCommand({
  meta: { description: "Go through memories that say nearly the same" },
  args: {
    threshold: {
      type: "string",
      alias: "t",
      valueHint: "D",
      default: "0.25",
      description: "The greatest distance, from 0 to 1",
    },
    "dry-run": { type: "boolean", description: "Only list the pairs" },
    yes: { type: "boolean", description: 'Merge every pair that does not differ in a number or a "not"' },
    json: { type: "boolean", description: "List the pairs as JSON" },
  },
  async run({ args }) {
    const distance = Number(args.threshold);
    if (!(distance >= 0 && distance <= 1)) {
      throw new UserError("--threshold is not a number from 0 to 1.", { remedy: "Try 0.25." });
    }
    using app = openCommandApp();
    {
      using bar = progressBar();
      await embedMemories(app, (done, total) => bar.show({ step: "embedding", done, total }));
    }
    const pairs = findDuplicates(app, cosineAt(distance)).filter(
      ({ keep, discard }) => keep.team === discard.team,
    );
    if (args.json) return printJson(pairs.map((pair) => toJson(app, pair)));
    if (pairs.length === 0) {
      const wider = distanceOf(DUPLICATE_COSINE).toFixed(2);
      return tell(
        `No memories are that close.${distance < Number(wider) ? ` --threshold ${wider} also finds rewordings.` : ""}`,
      );
    }
    if (!args["dry-run"] && (args.yes || hasTerminal()))
      return await review(app, pairs, args.yes ? agree : ask);
    print(pairs.map(render).join("\n\n"));
    if (!args["dry-run"])
      tell("Nothing was merged, because there is no terminal to ask on. Add --yes to go ahead.");
  },
});

type Answer = "y" | "s" | "l" | "n" | "q";

async function review(
  app: App,
  pairs: readonly DuplicatePair[],
  decide: (pair: DuplicatePair) => Promise<Answer>,
): Promise<void> {
  const mergedAway = new Set<string>();
  for (const pair of pairs) {
    if (mergedAway.has(pair.keep.id) || mergedAway.has(pair.discard.id)) continue;
    const answer = await decide(pair);
    if (answer === "q") return;
    const [keep, discard] = answer === "s" ? [pair.discard, pair.keep] : [pair.keep, pair.discard];
    if (answer === "l") {
      const linked = link(app, { source: discard.id, target: keep.id, link_type: "related" });
      await tellChange(app, linked, "Linked.");
    } else if (answer !== "n") {
      const merged = merge(app, { keep: keep.id, discard: discard.id });
      mergedAway.add(discard.id);
      await tellChange(app, merged, `Merged ${nameOf(discard)} into ${nameOf(keep)}.`);
    }
  }
}

async function agree({ keep, discard, differ }: DuplicatePair): Promise<Answer> {
  if (differ) tell(`Left ${nameOf(keep)} and ${nameOf(discard)}, which differ in a number or a "not".`);
  return differ ? "n" : "y";
}

async function ask(pair: DuplicatePair): Promise<Answer> {
  tell(`\n${render(pair)}`);
  const { selectKey } = await import("@clack/prompts");
  const labels = { y: "merge", s: "swap, then merge", l: "link", n: "skip", q: "quit" };
  const options = Object.entries(labels).map(([value, label]) => ({ value: value as Answer, label }));
  const answer = await selectKey({ message: "Merge them?", options, output: process.stderr });
  return typeof answer === "string" ? answer : "q";
}

function render({ keep, discard, cosine, differ }: DuplicatePair): string {
  const warning = differ ? yellow(', but they differ in a number or a "not"') : "";
  const side = (role: string, memory: Memory): string =>
    `${role} ${bold(nameOf(memory))}\n        ${oneLine(memory.content, 300)}`;
  return [
    `Distance ${distanceOf(cosine).toFixed(2)}${warning}`,
    side("keep   ", keep),
    side("discard", discard),
  ].join("\n");
}

function toJson(app: App, { keep, discard, cosine, differ }: DuplicatePair): object {
  const [kept, discarded] = [keep, discard].map((memory) => memoryJson(describe(app, memory)));
  return { keep: kept, discard: discarded, distance: distanceOf(cosine), differ };
}
