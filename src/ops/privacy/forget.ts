import { join } from "node:path";

import { readTextIfPresent } from "../../base/files";
import type { Session } from "../../base/turn";
import { write } from "../../store/database";
import { sessionsIn } from "../../store/erasure";
import { addTombstones } from "../../store/ledger";
import { eraseMemories } from "../../store/memory-writes";
import { allNoteFolders, notesIn } from "../../store/notes";
import { removeTurns } from "../../store/passages";
import { deleteProject, projectByRowId } from "../../store/projects";
import { deleteSession, sessionByRowId, updateSession } from "../../store/sessions";
import { isTeammates } from "../../store/team";
import { deleteTurns, turnsOf } from "../../store/turns";
import { type App, appAt } from "../app";
import { dropNotes } from "../notes/index-all";
import { countTurn } from "../sessions/store-turns";
import { copiesOf } from "./copies";
import { holdForgotten } from "./holds";
import type { ForgetPlan } from "./plan-forget";
import { beginScrub, finishScrub } from "./scrub";

export interface Forgotten {
  /** Files that may still hold some of it: the user's own, exports, and damaged databases that were set aside. */
  notCleared: string[];
}

/** Erases what the plan names, for good. */
export async function forget(app: App, plan: ForgetPlan): Promise<Forgotten> {
  const { db } = app;
  const { selection } = plan;
  const project =
    selection?.projectRowId === undefined ? undefined : projectByRowId(db, selection.projectRowId);
  const copies = copiesOf(app, plan);
  const noteFolders = plan.wholeProject ? await dropNotes(appAt(app, project!.root, project)) : [];

  write(db, () => {
    // A stretch of time also bars the copies that have not been read yet, and needs no key for each turn.
    const byTime = selection && !selection.matches;
    if (byTime)
      holdForgotten(app, project, selection.fromMs, Math.min(Date.now(), selection.toMs ?? Infinity));
    const keys = byTime ? [] : plan.turns.map((turn) => turn.key);
    // The team's come back with the next `team on`.
    const barred = plan.memories.filter((memory) => !(plan.wholeProject && isTeammates(db, memory)));
    addTombstones(app.paths, [...keys, ...[...plan.named, ...barred].map(({ id }) => id)]);

    const turnIds = plan.turns.map((turn) => turn.id);
    removeTurns(db, turnIds);
    deleteTurns(db, turnIds);
    for (const { session } of plan.sessions) recount(app, session);
    eraseMemories(
      db,
      plan.memories.map((memory) => memory.rowId),
    );
    for (const session of plan.wholeProject ? sessionsIn(db, project!.rowId) : plan.named)
      eraseSession(app, session);
    if (plan.wholeProject) deleteProject(db, project!);
    beginScrub(app);
  });
  const notCleared = [...(await finishScrub(app)), ...noteFolders, ...copies];
  return { notCleared: [...notCleared, ...(selection?.matches ? notesHolding(app, selection.matches) : [])] };
}

/** Its title and counts came from turns that may be gone. */
export function recount(app: App, { rowId }: Session): void {
  const blank = { title: undefined, branch: undefined, lastTurnId: 0, promptCount: 0, editCount: 0 };
  const session: Session = { ...sessionByRowId(app.db, rowId)!, ...blank, withheld: true };
  for (const turn of turnsOf(app.db, rowId)) countTurn(session, turn.id, turn);
  updateSession(app.db, session);
}

/** A running session may have gained turns while the user read the plan. */
function eraseSession(app: App, { rowId }: Session): void {
  removeTurns(
    app.db,
    turnsOf(app.db, rowId).map((turn) => turn.id),
  );
  deleteSession(app.db, rowId);
}

/** Notes are the user's, so they are named and never changed. */
function notesHolding(app: App, matches: (text: string) => boolean): string[] {
  return allNoteFolders(app.db)
    .flatMap((folder) => notesIn(app.db, folder.id).map((note) => join(folder.path, note.name)))
    .filter((path) => matches(readTextIfPresent(path) ?? ""));
}
