import type { TurnKind } from "../../base/turn";
import { openSession, pageOfTurns, requestsOf, TurnsInput } from "../../ops/sessions/conversation";
import { listSessions, SessionsInput } from "../../ops/sessions/list";
import { pickSession } from "../../ops/sessions/pick";
import { ActivityInput, sessionActivity } from "../../ops/sessions/timeline";
import { renderMarkdown } from "../markdown";
import { ById, Paged, pageOf, route } from "../route";

/** Agents write Markdown. What people type is shown as they typed it. */
const IN_MARKDOWN: readonly TurnKind[] = ["reply", "plan", "summary", "report"];

export const sessionRoutes = {
  "GET /sessions": route(SessionsInput, (app, input) => {
    const { sessions, total } = listSessions(app, input);
    return { items: sessions, total };
  }),

  "GET /session-activity": route(ActivityInput, sessionActivity),

  "GET /sessions/:id": route(ById, (app, { id }) => openSession(app, pickSession(app, id, true))),

  "GET /sessions/:id/requests": route(Paged.extend(ById.shape), (app, input) =>
    pageOf(requestsOf(app, pickSession(app, input.id, true)), input),
  ),

  "GET /sessions/:id/turns": route(TurnsInput.extend(ById.shape), (app, input) => {
    const page = pageOfTurns(app, pickSession(app, input.id, true), input);
    const turns = page.turns.map(({ id, kind, atMs, text, detail, outcome, rewound }) => {
      const html = IN_MARKDOWN.includes(kind) ? renderMarkdown(text) : undefined;
      return { id, kind, atMs, text, html, detail, outcome, rewound };
    });
    return { ...page, turns };
  }),
};
