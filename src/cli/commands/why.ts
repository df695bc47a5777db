import { defineCommand } from "citty";
import * as z from "zod";

import { formatMinute } from "../../base/dates";
import { shortSessionId } from "../../base/short-id";
import { counted, oneLine } from "../../base/wording";
import { type PastInjection, whyLately, whyPrompt } from "../../ops/injections/why";
import { openCommandApp } from "../app";
import { MANY } from "../arguments";
import { bold, cyan, dim, print, printJson, tell } from "../output";

const Options = z.object({ limit: z.coerce.number().int().min(1).max(1000).optional() });

export default defineCommand({
  meta: { description: "Show what was injected lately and why, or what a prompt would get" },
  args: {
    prompt: { type: "positional", required: false, valueHint: MANY, description: "A prompt to try" },
    limit: { type: "string", valueHint: "N", description: "How many injections to show (10)" },
    full: { type: "boolean", description: "Show each injection as the model saw it" },
    json: { type: "boolean", description: "Print JSON" },
  },
  async run({ args }) {
    const { limit } = Options.parse(args);
    using app = openCommandApp();
    const prompt = args._.join(" ");
    if (prompt) {
      const answer = await whyPrompt(app, prompt);
      if (args.json) return printJson(answer);
      return print(
        answer.text
          ? `This would be injected (${counted(answer.tokens, "token")}): ${answer.reason}.\n\n${answer.text}`
          : `Nothing would be injected: ${answer.reason}.`,
      );
    }
    const injections = whyLately(app, limit);
    if (args.json) return printJson(injections);
    if (injections.length === 0) return tell("Nothing has been injected in this project lately.");
    print(injections.map((injection) => renderInjection(injection, args.full === true)).join("\n\n"));
    tell("\nTokens are estimates. `keepsake rate ID --not-useful` stops a hit from coming again.");
  },
});

function renderInjection(injection: PastInjection, full: boolean): string {
  const { atMs, session, subagent, kind, tokens, summary, reason, prompt, text } = injection;
  const context = `session ${cyan(shortSessionId(session))}${subagent ? " (subagent)" : ""}`;
  return [
    `${formatMinute(atMs)}  ${context}  ${bold(kind)}  ${dim(counted(tokens, "token"))}`,
    prompt && `  on:   "${oneLine(prompt, 100)}"`,
    summary && `  what: ${summary}`,
    reason && `  why:  ${reason}`,
    full && text.replace(/^(?=.)/gm, "    "),
  ]
    .filter(Boolean)
    .join("\n");
}
