import { defineCommand } from "citty";

import { formatDay } from "../../base/dates";
import { shortId } from "../../base/memory";
import { shortSessionId } from "../../base/short-id";
import { acceptSuggestion, dismissSuggestion } from "../../ops/injections/settle-suggestion";
import { openSuggestions, type Suggestion } from "../../ops/injections/suggestions";
import { openCommandApp } from "../app";
import { bold, cyan, dim, print, printJson, tell } from "../output";

const SHOWN_QUOTES = 4;

const id = {
  type: "positional",
  required: false,
  description: "The suggestion, if there are several",
} as const;

const accept = defineCommand({
  meta: { description: "Pin a suggestion as a memory, which opens every session" },
  args: { id, as: { type: "string", valueHint: "TEXT", description: "Keep it in these words instead" } },
  async run({ args }) {
    using app = openCommandApp();
    const { memory } = await acceptSuggestion(app, args.id, args.as);
    tell(`Pinned ${shortId(memory)}: ${memory.content}`);
  },
});

const dismiss = defineCommand({
  meta: { description: "Drop a suggestion for good" },
  args: { id },
  run({ args }) {
    using app = openCommandApp();
    tell(`Dismissed: ${dismissSuggestion(app, args.id).text}`);
  },
});

export default defineCommand({
  meta: { description: "List what you keep telling the agent, to pin it as a memory" },
  args: { json: { type: "boolean", description: "Print JSON" } },
  subCommands: { accept, dismiss },
  run({ args }) {
    using app = openCommandApp();
    const suggestions = openSuggestions(app);
    if (args.json) return printJson(suggestions);
    if (suggestions.length === 0) return tell("There are no suggestions for this project.");
    print(suggestions.map(renderSuggestion).join("\n\n"));
    tell("\n`keepsake suggestions accept ID` pins one, and `dismiss ID` drops it.");
  },
});

function renderSuggestion({ id, text, quotes }: Suggestion): string {
  const lines = quotes
    .slice(0, SHOWN_QUOTES)
    .map(
      (quote) => `    ${dim(`${formatDay(quote.atMs)} ${shortSessionId(quote.session)}`)}  "${quote.text}"`,
    );
  return [`${cyan(id)}  ${bold(text)}  ${dim(`(said in ${quotes.length} sessions)`)}`, ...lines].join("\n");
}
