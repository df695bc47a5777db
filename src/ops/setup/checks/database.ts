import { formatMinute } from "../../../base/dates";
import { isBusy } from "../../../base/errors";
import type { Paths } from "../../../base/paths";
import { askWorker, stopWorker } from "../../../embed/worker-client";
import { openDatabase, write, writeFact } from "../../../store/database";
import { isDamaged, restoreDatabase } from "../../../store/recover";
import { type Examination, fault, type Finding, ok, repaired } from "./check";

const LOCK_WAIT_MS = 3000;

/** Another program's lock, a read-only file and a newer schema are thrown, and explained like any command's. */
export async function checkDatabase(paths: Paths, { repair }: Examination): Promise<Finding> {
  if (isDamaged(paths)) {
    if (repair) return restore(paths);
    return fault(
      `${paths.database} is damaged or missing.`,
      "Run `keepsake doctor`, which sets it aside and restores the latest backup.",
    );
  }
  try {
    tryWriting(paths);
    return ok(`${paths.database} is sound.`);
  } catch (error) {
    if (!repair || !isBusy(error) || !(await askWorker(paths, "status", null, LOCK_WAIT_MS))?.catchingUp)
      throw error;
    await stopWorker(paths);
    tryWriting(paths);
    return repaired("The worker kept the database locked, and has been stopped.");
  }
}

function tryWriting(paths: Paths): void {
  using db = openDatabase(paths, LOCK_WAIT_MS);
  write(db, () => writeFact(db, "examined_at_ms", String(Date.now())));
}

async function restore(paths: Paths): Promise<Finding> {
  await stopWorker(paths);
  const { setAside, backupMadeAtMs } = restoreDatabase(paths);
  const outcome =
    backupMadeAtMs === undefined
      ? "There was no sound backup, so the store starts again from the transcripts."
      : `The backup of ${formatMinute(backupMadeAtMs)} is back in its place.`;
  if (!setAside) return repaired(`The database was missing or empty. ${outcome}`);
  return {
    ...repaired(`The database was damaged. ${outcome}`),
    details: [`The damaged file is kept as ${setAside}`],
  };
}
