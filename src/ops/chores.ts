/** Upkeep that nobody waits for. */
import { statSync } from "node:fs";

import { DAY_MS, HOUR_MS } from "../base/dates";
import { readFact, write, writeFact } from "../store/database";
import { waitForLock } from "../store/lock";
import { lastPassageId, mergeIndex } from "../store/passages";
import { allProjects } from "../store/projects";
import { automaticBackup, makeAutomaticBackup, memoriesStamp, requireSound } from "../store/recover";
import { deleteEmptySessions } from "../store/sessions";
import type { App } from "./app";
import { completeFingerprint } from "./projects/resolve";

/** A backup copies the whole file, so a large store waits longer between two: a minute for 60 MB. */
const BACKUP_BYTES_PER_MS = 1000;

/** Merging rewrites the whole word index, so it waits until that has grown by this much. */
const MERGE_GROWTH = 1.05;

export async function doChores(app: App): Promise<void> {
  await backUpIfDue(app);
  mergeIndexIfGrown(app);
  if (Date.now() - Number(readFact(app.db, "chores_at_ms") ?? 0) < HOUR_MS) return;
  for (const project of allProjects(app.db)) completeFingerprint(app.db, project);
  write(app.db, () => {
    deleteEmptySessions(app.db, Date.now() - 7 * DAY_MS);
    writeFact(app.db, "chores_at_ms", String(Date.now()));
  });
}

/** Whether a memory has changed since the last backup. */
export function isBackupOwed({ db }: App): boolean {
  return memoriesStamp(db) !== readFact(db, "backed_up_memories");
}

/** Daily, and soon after a memory changes, because no transcript could bring that back. */
async function backUpIfDue(app: App): Promise<void> {
  const { db, paths } = app;
  using _lock = await waitForLock(paths, "backup");
  const ageMs = Date.now() - (automaticBackup(db, paths)?.madeAtMs ?? 0);
  const stamp = memoriesStamp(db);
  if (ageMs < (isBackupOwed(app) ? statSync(paths.database).size / BACKUP_BYTES_PER_MS : DAY_MS)) return;
  // A copy would take some kinds of damage along, in place of the last sound one.
  requireSound(db);
  makeAutomaticBackup(db, paths);
  write(db, () => writeFact(db, "backed_up_memories", stamp));
}

function mergeIndexIfGrown({ db }: App): void {
  const lastId = lastPassageId(db);
  if (lastId <= MERGE_GROWTH * Number(readFact(db, "merged_passage_id") ?? 0)) return;
  for (let first = true; write(db, () => mergeIndex(db, first));) first = false;
  write(db, () => writeFact(db, "merged_passage_id", String(lastId)));
}
