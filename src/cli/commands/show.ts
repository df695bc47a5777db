import { defineCommand } from "citty";

import { show, ShowInput } from "../../ops/search/show";
import { openCommandApp } from "../app";
import { printFound } from "../fenced";
import { printJson } from "../output";

export default defineCommand({
  meta: { description: "Open a hit, a session's brief, a memory or a note" },
  args: {
    id: {
      type: "positional",
      description: "The id of a hit, session or memory, a memory's title, or a note's file name",
    },
    around: {
      type: "string",
      valueHint: "N",
      description: "How many turns to show on each side of a hit (4)",
    },
    all: { type: "boolean", description: "Look in every project" },
    json: { type: "boolean", description: "Print JSON" },
  },
  async run({ args }) {
    using app = openCommandApp();
    const shown = await show(app, ShowInput.parse(args));
    if (args.json) printJson(shown);
    else printFound(shown.text, shown.kind === "memory" && shown.memory.team);
  },
});
