import { defineCommand } from "citty";

import { loadAgent } from "../../agents/registry";
import { notesMap } from "../../ops/notes/map";
import { openCommandApp } from "../app";
import { NO_NOTES, renderSkipped } from "../notes-report";
import { print, printJson, tell } from "../output";

export default defineCommand({
  meta: { description: "Print the map of this project's notes, as the agent gets it" },
  args: {
    agent: {
      type: "string",
      valueHint: "AGENT",
      default: "claude-code",
      description: "The agent whose map to print",
    },
    json: { type: "boolean", description: "Print JSON" },
  },
  async run({ args }) {
    using app = openCommandApp();
    const { offer, folders, skipped } = await notesMap(app, (await loadAgent(args.agent)).name);
    if (args.json) return printJson({ text: offer?.text ?? "", folders, skipped });
    for (const one of skipped) tell(`Skipped ${renderSkipped(one)}`);
    if (offer) print(offer.text);
    else tell(folders.length > 0 ? `There are no notes to map in ${folders.join(" or ")}.` : NO_NOTES);
  },
});
