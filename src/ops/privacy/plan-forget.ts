/** Works out what `forget` would erase, so that the user sees it first. */
import * as z from "zod";

import { parseWhen } from "../../base/dates";
import { UserError } from "../../base/errors";
import { type Memory, nameKey } from "../../base/memory";
import type { Session, StoredTurn } from "../../base/turn";
import { sessionsHolding, sessionsIn } from "../../store/erasure";
import { turnsOf } from "../../store/turns";
import type { App } from "../app";
import { appOfProject } from "../projects/find-project";
import { isWithin, memoriesToForget, type Selection, targetOf, withMerged } from "./forget-targets";

const SHORTEST_MATCH = 3;

export const ForgetInput = z.object({
  ids: z.array(z.string().trim().min(1)).default([]),
  project: z.string().min(1).optional(),
  since: z.string().optional(),
  until: z.string().optional(),
  matching: z.string().trim().min(SHORTEST_MATCH).optional(),
  all: z.boolean().default(false),
});

export interface ForgetPlan {
  turns: Pick<StoredTurn, "id" | "key">[];
  /** Each session that loses turns or its title, which includes forks that hold copies of the turns. */
  sessions: { session: Session; lost: number; whole: boolean }[];
  /** Sessions that were named, and stay out even if they go on. */
  named: Session[];
  memories: Memory[];
  selection?: Selection;
  /** The whole of the selected project goes. */
  wholeProject: boolean;
  /** How many turns of other projects hold the text. */
  elsewhere: number;
}

export function planForget(app: App, input: z.output<typeof ForgetInput>): ForgetPlan {
  const selection = selectionOf(app, input);
  const targets = input.ids.map((id) => targetOf(app, id));
  const named = targets.flatMap((target) => target.session ?? []);
  const chosen = new Set(targets.flatMap((target) => target.turnId ?? []));
  for (const session of named) for (const turn of turnsOf(app.db, session.rowId)) chosen.add(turn.id);
  const elsewhere = selection ? select(app, selection, chosen) : 0;

  const { turns, sessions } = spreadOf(app, chosen);
  const titled = sessionsIn(app.db, selection?.projectRowId).filter(
    ({ rowId, title = "", activeAtMs }) =>
      selection?.matches?.(title) &&
      isWithin(selection, activeAtMs) &&
      !sessions.some(({ session }) => session.rowId === rowId),
  );
  return {
    turns,
    sessions: [...sessions, ...titled.map((session) => ({ session, lost: 0, whole: false }))],
    named,
    memories: selection
      ? memoriesToForget(app, selection)
      : withMerged(
          app,
          targets.flatMap((target) => target.memory ?? []),
        ),
    selection,
    wholeProject: Boolean(input.project && !input.since && !input.until && !input.matching),
    elsewhere,
  };
}

/** What goes along with the chosen turns, and from which sessions. */
export function spreadOf(app: App, chosen: ReadonlySet<number>): Pick<ForgetPlan, "turns" | "sessions"> {
  const turns = new Map<number, string>();
  const sessions = sessionsHolding(app.db, [...chosen]).map((session) => {
    const all = turnsOf(app.db, session.rowId);
    const first = all.findIndex((turn) => chosen.has(turn.id));
    // A later compaction summary may repeat what is forgotten.
    const lost = all.slice(first).filter((turn) => chosen.has(turn.id) || turn.kind === "summary");
    for (const turn of lost) turns.set(turn.id, turn.key);
    return { session, lost: lost.length, whole: lost.length === all.length };
  });
  return { turns: [...turns].map(([id, key]) => ({ id, key })), sessions };
}

function selectionOf(app: App, input: z.output<typeof ForgetInput>): Selection | undefined {
  const selects = [input.project, input.since, input.until, input.matching].some(
    (part) => part !== undefined,
  );
  if (selects === input.ids.length > 0 || (input.all && input.project)) {
    throw new UserError("It is not clear what to forget.", {
      remedy: "Give ids, or else any of --matching, --since and --until, in one --project or in --all.",
    });
  }
  if (!selects) return undefined;
  const nowMs = Date.now();
  const fromMs = input.since === undefined ? 0 : parseWhen(input.since, nowMs);
  const toMs = input.until === undefined ? undefined : parseWhen(input.until, nowMs, "end");
  if (fromMs > Math.min(nowMs, toMs ?? nowMs)) {
    throw new UserError("That range ends before it starts.", { remedy: "Give an earlier --since." });
  }
  const wanted = input.matching && nameKey(input.matching);
  return {
    projectRowId: input.all ? undefined : appOfProject(app, input.project).project.rowId,
    fromMs,
    toMs,
    matches: wanted ? (text) => nameKey(text).includes(wanted) : undefined,
  };
}

/** Adds the selected turns to `chosen`, and counts those that only another project keeps out of it. */
function select(app: App, selection: Selection, chosen: Set<number>): number {
  const { projectRowId, matches } = selection;
  let elsewhere = 0;
  for (const session of sessionsIn(app.db, matches ? undefined : projectRowId)) {
    for (const turn of turnsOf(app.db, session.rowId)) {
      if (!isWithin(selection, turn.atMs)) continue;
      if (matches && ![turn.text, turn.detail, turn.branch].some((text) => text && matches(text))) continue;
      if (projectRowId === undefined || session.projectRowId === projectRowId) chosen.add(turn.id);
      else elsewhere++;
    }
  }
  return elsewhere;
}
