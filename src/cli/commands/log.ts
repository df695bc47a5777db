import { defineCommand } from "citty";

import { entryOf } from "../../ops/sessions/history";
import { findSessions, SessionsInput } from "../../ops/sessions/list";
import { openCommandApp } from "../app";
import { FENCED, printStored } from "../fenced";
import { printJson } from "../output";
import { SESSION_PAGE_ARGS, tellOfOtherPages } from "../session-pages";

export default defineCommand({
  meta: { description: "Print what each session did, newest first" },
  args: { ...SESSION_PAGE_ARGS, fenced: FENCED },
  async run({ args }) {
    const input = SessionsInput.parse(args);
    using app = openCommandApp();
    const { sessions, total } = findSessions(app, input);
    const entries = await Promise.all(
      sessions.map(async (session) => ({
        session: session.id,
        activeAtMs: session.activeAtMs,
        text: await entryOf(app, session),
      })),
    );
    if (args.json) return printJson(entries);
    if (entries.length > 0) printStored(entries.map(({ text }) => text).join("\n\n"), args.fenced);
    tellOfOtherPages(input.offset, entries.length, total);
  },
});
