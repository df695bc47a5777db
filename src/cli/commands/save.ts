import { defineCommand } from "citty";

import { shortSessionId } from "../../base/short-id";
import { counted } from "../../base/wording";
import { save } from "../../ops/sessions/save";
import { openCommandApp } from "../app";
import { print, printJson } from "../output";

export default defineCommand({
  meta: { description: "Write the brief and the history to .keepsake/ in this project" },
  args: {
    session: {
      type: "positional",
      required: false,
      description: "A session id or its start; else the latest",
    },
    force: { type: "boolean", description: "Replace an edited context.md, keeping a copy" },
    json: { type: "boolean", description: "Print JSON" },
  },
  async run({ args }) {
    using app = openCommandApp();
    const saved = await save(app, args);
    if (args.json) return printJson(saved);
    if (saved.setAside) print(`Kept the edited file as ${saved.setAside}`);
    print(`Saved session ${shortSessionId(saved.session)} to ${saved.context}`);
    print(`Added ${counted(saved.newEntries, "entry", "entries")} to ${saved.history}`);
  },
});
