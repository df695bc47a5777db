import { statSync } from "node:fs";

import { VERSION } from "../../base/version";
import { askWorker } from "../../embed/worker-client";
import type { WorkerStatus } from "../../embed/worker-protocol";
import { countTurns, type SessionTotals, sessionTotals } from "../../store/health";
import type { HoldReason } from "../../store/ledger";
import { countMemories, memoryOwners } from "../../store/memories";
import { allNoteFolders, countNotes } from "../../store/notes";
import type { App } from "../app";
import { openSuggestions, type Suggestion } from "../injections/suggestions";
import { visibleOwners } from "../memories/reach";
import { noteShelves } from "../notes/refresh";
import { activeHold } from "../privacy/holds";
import { embeddingCounts } from "../search/embed-pending";
import { findTranscripts, unreadOf } from "../sessions/read-transcripts";
import { type TeamStatus, teamStatus } from "../team/status";
import { type ConnectionState, connectionStates } from "./connection-state";

const WORKER_WAIT_MS = 500;

export interface Totals extends SessionTotals {
  notes: number;
  memories: number;
}

export interface Status {
  version: string;
  mode: App["mode"];
  /** Its memories include the global ones. */
  project: Totals & { name: string; root: string; hold?: { reason: HoldReason; fromMs: number } };
  store: Totals & { database: string; sizeBytes: number; turns: number; unreadTranscripts: number };
  embedding: { embedded: number; pending: number };
  agents: { name: string; label: string; configFolder: string; state: ConnectionState["state"] }[];
  worker?: WorkerStatus;
  team: TeamStatus;
  /** What the user keeps repeating in this project. */
  suggestions: Suggestion[];
}

export async function status(app: App): Promise<Status> {
  const { db, paths, project } = app;
  const hold = activeHold(app);
  const embedding = embeddingCounts(app);
  return {
    version: VERSION,
    mode: app.mode,
    project: {
      name: project.name,
      root: project.root,
      hold: hold && { reason: hold.reason, fromMs: hold.fromMs },
      ...sessionTotals(db, project.rowId),
      notes: notesIn(
        app,
        (await noteShelves(app)).map(({ ownerId }) => ownerId),
      ),
      memories: countMemories(db, visibleOwners(app)),
    },
    store: {
      database: paths.database,
      ...storeTotals(app),
      turns: countTurns(db),
      unreadTranscripts: unreadOf(app, await findTranscripts(app)).length,
    },
    embedding,
    agents: (await connectionStates(paths)).map(({ agent: { name, label }, configFolder, state }) => ({
      name,
      label,
      configFolder,
      state,
    })),
    worker: await askWorker(paths, "status", null, WORKER_WAIT_MS),
    team: teamStatus(app),
    suggestions: openSuggestions(app),
  };
}

/** Of every project. */
export function storeTotals(app: App): Totals & { sizeBytes: number } {
  const { db, paths } = app;
  const files = [paths.database, `${paths.database}-wal`, paths.vectors];
  return {
    sizeBytes: files.reduce((sum, file) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0),
    ...sessionTotals(db),
    notes: notesIn(
      app,
      allNoteFolders(db).map(({ id }) => id),
    ),
    memories: countMemories(db, memoryOwners(db)),
  };
}

function notesIn({ db }: App, folderIds: readonly number[]): number {
  return folderIds.reduce((sum, id) => sum + countNotes(db, id), 0);
}
