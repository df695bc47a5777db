import * as z from "zod";

import { parseWhen } from "../../base/dates";
import type { Session } from "../../base/turn";
import { allProjects } from "../../store/projects";
import { pageOfSessions } from "../../store/session-lists";
import type { App } from "../app";
import { isRunning } from "./running";

export const SessionsInput = z.object({
  limit: z.coerce.number().int().min(1).max(10_000).default(20),
  offset: z.coerce.number().int().min(0).default(0),
  since: z.string().optional().describe("Only sessions active since then, such as 3d or 2026-03-09"),
  until: z.string().optional(),
  branch: z.string().optional(),
  all: z.boolean().default(false).describe("Every project's sessions"),
});

export type ListedSession = Pick<
  Session,
  | "id"
  | "agent"
  | "title"
  | "branch"
  | "folder"
  | "startedAtMs"
  | "activeAtMs"
  | "promptCount"
  | "editCount"
  | "scripted"
> & { project: string; running: boolean };

export interface SessionPage {
  /** Newest first. */
  sessions: ListedSession[];
  total: number;
}

export function listSessions(app: App, input: z.output<typeof SessionsInput>): SessionPage {
  const { sessions, total } = findSessions(app, input);
  const names = new Map(allProjects(app.db).map(({ rowId, name }) => [rowId, name]));
  return { sessions: sessions.map((session) => toListed(session, names.get(session.projectRowId)!)), total };
}

export function findSessions(
  app: App,
  input: z.output<typeof SessionsInput>,
): { sessions: Session[]; total: number } {
  const filter = {
    projectRowId: input.all ? undefined : app.project.rowId,
    sinceMs: input.since === undefined ? undefined : parseWhen(input.since, Date.now()),
    untilMs: input.until === undefined ? undefined : parseWhen(input.until, Date.now(), "end"),
    branch: input.branch,
  };
  return pageOfSessions(app.db, filter, input.limit, input.offset);
}

export function toListed(session: Session, project: string): ListedSession {
  const { id, agent, title, branch, folder, startedAtMs, activeAtMs, promptCount, editCount, scripted } =
    session;
  const running = isRunning(session);
  return {
    id,
    agent,
    project,
    title,
    branch,
    folder,
    startedAtMs,
    activeAtMs,
    promptCount,
    editCount,
    scripted,
    running,
  };
}
