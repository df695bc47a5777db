import { defineCommand } from "citty";

import { formatMinute } from "../../base/dates";
import { shortSessionId } from "../../base/short-id";
import { counted, oneLine } from "../../base/wording";
import { type ListedSession, listSessions, SessionsInput } from "../../ops/sessions/list";
import { openCommandApp } from "../app";
import { FENCED, printStored } from "../fenced";
import { cyan, dim, printJson, renderColumns } from "../output";
import { SESSION_PAGE_ARGS, tellOfOtherPages } from "../session-pages";

export default defineCommand({
  meta: { description: "List this project's sessions, newest first" },
  args: { ...SESSION_PAGE_ARGS, fenced: FENCED },
  run({ args }) {
    const input = SessionsInput.parse(args);
    using app = openCommandApp();
    const { sessions, total } = listSessions(app, input);
    if (args.json) return printJson(sessions);
    if (sessions.length > 0)
      printStored(renderColumns(sessions.map((session) => rowOf(session, input.all))), args.fenced);
    tellOfOtherPages(input.offset, sessions.length, total);
  },
});

function rowOf(session: ListedSession, withProject: boolean): string[] {
  const mark = session.running ? "(running) " : session.scripted ? "(scripted) " : "";
  return [
    cyan(shortSessionId(session.id)),
    formatMinute(session.activeAtMs),
    ...(withProject ? [oneLine(session.project, 24)] : []),
    dim(session.agent),
    dim(oneLine(session.branch ?? "", 24)),
    dim(counted(session.editCount, "edit")),
    mark + oneLine(session.title ?? "", 60),
  ];
}
