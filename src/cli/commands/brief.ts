import { defineCommand } from "citty";

import { briefOf, briefText } from "../../ops/sessions/brief";
import { pickSession } from "../../ops/sessions/pick";
import { openCommandApp } from "../app";
import { FENCED, printStored } from "../fenced";
import { printJson } from "../output";

export default defineCommand({
  meta: { description: "Print where a session's work stopped" },
  args: {
    session: {
      type: "positional",
      required: false,
      description: "A session id or its start; else the latest",
    },
    all: { type: "boolean", description: "Look for the id in every project" },
    json: { type: "boolean", description: "Print JSON" },
    fenced: FENCED,
  },
  async run({ args }) {
    using app = openCommandApp();
    const session = pickSession(app, args.session, args.all);
    const text = await briefText(app, session, { uncommitted: true });
    if (!args.json) return printStored(text, args.fenced);
    const { sections, files, deadEnds } = await briefOf(app, session);
    printJson({ session: session.id, agent: session.agent, text, sections, files, deadEnds });
  },
});
