/** The slow work that keeps hooks quick. Catch up runs it. */
import { existsSync } from "node:fs";

import { DAY_MS } from "../../base/dates";
import { write } from "../../store/database";
import { allHistories, deleteHistory } from "../../store/history";
import { pruneInjections } from "../../store/injections";
import { activeFolders } from "../../store/open-transcripts";
import { projectByRowId } from "../../store/projects";
import { type App, appAt } from "../app";
import { explain } from "../explain";
import { activeHold } from "../privacy/holds";
import { currentHistory } from "./history";

const KEPT_TEXTS = 200;
/** Agents delete a transcript after 30 days, and its context cannot be resumed after that. */
const KEPT_MS = 45 * DAY_MS;

export function upkeep(app: App): void {
  const { db } = app;
  write(db, () => {
    pruneInjections(db, KEPT_TEXTS, Date.now() - KEPT_MS);
    for (const { worktree } of allHistories(db)) if (!existsSync(worktree)) deleteHistory(db, worktree);
  });
  for (const { folder, projectRowId } of activeFolders(db)) {
    try {
      const there = appAt(app, folder, projectByRowId(db, projectRowId));
      if (there.place.folder === folder && activeHold(there)?.reason !== "exclude")
        currentHistory(there, "patient");
    } catch (error) {
      // That project's own hooks tell of a mistake in its settings.
      if (!explain(error)) throw error;
    }
  }
}
