/** After text has left its tables, clears every other place that may still hold it. */
import { rmSync } from "node:fs";

import { olderLog } from "../../base/log";
import { listBackups } from "../../store/backups";
import { dropBriefs } from "../../store/briefs";
import { compact, readFact, write, writeFact } from "../../store/database";
import { eraseInjectionTexts } from "../../store/injections";
import { waitForLock } from "../../store/lock";
import { purgeIndex } from "../../store/passages";
import { makeAutomaticBackup, setAsideFiles } from "../../store/recover";
import type { App } from "../app";
import { dropDeadVectors } from "../search/embed-pending";
import { rewriteSavedFiles } from "../sessions/save";

/** Call it in the transaction that removes the text. Should the process die, the next catch up finishes. */
export function beginScrub({ db }: App): void {
  dropBriefs(db);
  eraseInjectionTexts(db);
  writeFact(db, "scrub", "due");
}

/** Gives the files that it could not clear. */
export async function finishScrub(app: App): Promise<string[]> {
  const { db, paths } = app;
  if (readFact(db, "scrub") !== "due") return [];
  using _lock = await waitForLock(paths, "backup");
  write(db, () => purgeIndex(db));
  dropDeadVectors(app);
  const left = [...(await rewriteSavedFiles(app)), ...setAsideFiles(db, paths)];
  for (const path of [paths.log, olderLog(paths)]) rmSync(path, { force: true });

  const emptied = compact(db);
  for (const { path } of listBackups(paths)) if (!left.includes(path)) rmSync(path, { force: true });
  if (emptied) write(db, () => writeFact(db, "scrub", "done"));
  makeAutomaticBackup(db, paths);
  return emptied ? left : [...left, `${paths.database}-wal`];
}
