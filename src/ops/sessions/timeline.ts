/** Sessions over time: how many on each day and branch. */

import type * as z from "zod";

import { formatDay } from "../../base/dates";
import { sessionMarks } from "../../store/overviews";
import type { App } from "../app";
import { SessionsInput } from "./list";

export const ActivityInput = SessionsInput.pick({ all: true, branch: true });

export interface Activity {
  /** Oldest first, and only those on which a session was last active. */
  days: { day: string; sessions: number; prompts: number }[];
  /** The latest used first, whichever branch was asked for. */
  branches: { name: string; sessions: number }[];
}

export function sessionActivity(app: App, input: z.output<typeof ActivityInput>): Activity {
  const marks = sessionMarks(app.db, input.all ? undefined : app.project.rowId);
  const onBranch = marks.filter(({ branch }) => input.branch === undefined || branch === input.branch);
  const byDay = Map.groupBy(onBranch.reverse(), (mark) => formatDay(mark.activeAtMs));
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
