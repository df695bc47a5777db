import { defineCommand } from "citty";

import { nameOf } from "../../ops/memories/report";
import { undo } from "../../ops/memories/undo";
import { openCommandApp } from "../app";
import { tell } from "../output";

export default defineCommand({
  meta: { description: "Take back a change to memories" },
  args: {
    id: {
      type: "positional",
      required: false,
      description: "A change such as c12, or a memory; else the last change here",
    },
  },
  run({ args }) {
    using app = openCommandApp();
    const { change, action, memories } = undo(app, args.id);
    const more = memories.length > 1 ? ` and ${memories.length - 1} more` : "";
    tell(`Undid ${change}: ${action}${memories[0] ? ` of ${nameOf(memories[0])}` : ""}${more}.`);
  },
});
