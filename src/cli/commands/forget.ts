import { defineCommand } from "citty";

import { counted } from "../../base/wording";
import { catchUp } from "../../ops/catch-up";
import { forget } from "../../ops/privacy/forget";
import { ForgetInput, planForget } from "../../ops/privacy/plan-forget";
import { openCommandApp } from "../app";
import { MANY } from "../arguments";
import { confirm } from "../confirm";
import { print, tell } from "../output";
import { loss, renderPlan } from "../render-forget-plan";

export default defineCommand({
  meta: { description: "Erase sessions, memories or text for good" },
  args: {
    ids: { type: "positional", required: false, valueHint: MANY, description: "Sessions, memories or hits" },
    matching: { type: "string", valueHint: "TEXT", description: "Each turn and memory that holds this text" },
    since: { type: "string", valueHint: "WHEN", description: "From this time on, such as 2026-03-09 or 2w" },
    until: { type: "string", valueHint: "WHEN", description: "Up to and including this time" },
    project: { type: "string", valueHint: "NAME", description: "In this project; alone, the whole of it" },
    all: { type: "boolean", description: "In every project" },
    yes: { type: "boolean", alias: "y", description: "Do not ask" },
  },
  async run({ args }) {
    const input = ForgetInput.parse({ ...args, ids: args._ });
    using app = openCommandApp();
    // What has been said but not yet read must go too.
    await catchUp(app, { embed: false });
    const plan = planForget(app, input);
    if (plan.elsewhere > 0)
      tell(`Other projects hold it in ${counted(plan.elsewhere, "turn")}; add --all for those.`);
    const total = loss(plan.turns.length, plan.memories.length);
    const empty = plan.sessions.length + plan.memories.length === 0;
    if (empty && !plan.wholeProject) return tell("Nothing matches, so nothing was erased.");

    if (!empty) print(renderPlan(plan));
    if (!(await confirm(`Erase ${total}? It cannot be undone.`, args.yes))) return;
    const { notCleared } = await forget(app, plan);
    tell(
      `Erased ${total}. The agent's own transcripts still have it, but it will not be read from them again.`,
    );
    for (const path of notCleared) tell(`Not cleared, and may still hold it: ${path}`);
  },
});
