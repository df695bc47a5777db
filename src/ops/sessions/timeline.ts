/** Sessions over time: how many on each day and branch, and those of a stretch of days. */

import * as z from "zod";

import { formatDay, parseWhen } from "../../base/dates";
import { type SessionMark, sessionMarks } from "../../store/overviews";
import type { App } from "../app";
import { listSessions, type SessionPage, SessionsInput } from "./list";

export const TimelineInput = SessionsInput.extend({ until: z.string().optional() });
export const ActivityInput = SessionsInput.pick({ all: true, branch: true });

export interface Activity {
  /** Oldest first, and only those on which a session was last active. */
  days: { day: string; sessions: number; prompts: number }[];
  /** The latest used first, whichever branch was asked for. */
  branches: { name: string; sessions: number }[];
}

export function timeline(app: App, input: z.output<typeof TimelineInput>): SessionPage {
  if (input.until === undefined) return listSessions(app, input);
  const untilMs = parseWhen(input.until, Date.now(), "end");
  const later = onBranch(marksOf(app, input.all), input.branch).filter((mark) => mark.activeAtMs > untilMs);
  const { sessions, total } = listSessions(app, { ...input, offset: input.offset + later.length });
  return { sessions, total: Math.max(0, total - later.length) };
}

export function sessionActivity(app: App, input: z.output<typeof ActivityInput>): Activity {
  const marks = marksOf(app, input.all);
  const byDay = Map.groupBy(onBranch(marks, input.branch).reverse(), (mark) => formatDay(mark.activeAtMs));
  return {
    days: Array.from(byDay, ([day, those]) => ({
      day,
      sessions: those.length,
      prompts: those.reduce((sum, mark) => sum + mark.promptCount, 0),
    })),
    branches: [...Map.groupBy(marks, (mark) => mark.branch)].flatMap(([name, those]) =>
      name ? [{ name, sessions: those.length }] : [],
    ),
  };
}

function marksOf(app: App, all: boolean): SessionMark[] {
  return sessionMarks(app.db, all ? undefined : app.project.rowId);
}

function onBranch(marks: readonly SessionMark[], branch: string | undefined): SessionMark[] {
  return marks.filter((mark) => branch === undefined || mark.branch === branch);
}
