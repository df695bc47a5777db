import { defineCommand } from "citty";

import { checkNotes } from "../../ops/notes/check";
import { openCommandApp } from "../app";
import { renderCheck } from "../notes-report";
import { print, printJson } from "../output";

const check = defineCommand({
  meta: { description: "Show what the model sees of the notes, and what is amiss in them" },
  args: {
    full: { type: "boolean", description: "Do not shorten long lists" },
    json: { type: "boolean", description: "Print JSON" },
  },
  async run({ args }) {
    using app = openCommandApp();
    const checked = await checkNotes(app);
    if (args.json) printJson(checked);
    else print(renderCheck(checked, args.full ?? false));
  },
});

export default defineCommand({
  meta: { description: "Check this project's notes" },
  subCommands: { check },
});
