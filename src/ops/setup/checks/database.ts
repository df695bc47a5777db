import { existsSync } from "node:fs";

import { formatMinute } from "../../../base/dates";
import type { Paths } from "../../../base/paths";
import { stopWorker } from "../../../embed/worker-client";
import { openDatabase, write, writeFact } from "../../../store/database";
import { isDamaged, restoreDatabase } from "../../../store/recover";
import { type Examination, fault, type Finding, ok, repaired } from "./check";

const LOCK_WAIT_MS = 3000;

/** A lock, a read-only file and a newer schema are thrown, and explained like any command's. */
export async function checkDatabase(paths: Paths, { repair }: Examination): Promise<Finding> {
  if (existsSync(paths.database) && isDamaged(paths)) {
    if (repair) return restore(paths);
    return fault(
      `${paths.database} is damaged.`,
      "Run `keepsake doctor`, which sets it aside and restores the latest backup.",
    );
  }
  using db = openDatabase(paths, LOCK_WAIT_MS);
  write(db, () => writeFact(db, "examined_at_ms", String(Date.now())));
  return ok(`${paths.database} is sound.`);
}

async function restore(paths: Paths): Promise<Finding> {
  await stopWorker(paths);
  const { setAside, backupMadeAtMs } = restoreDatabase(paths);
  const outcome =
    backupMadeAtMs === undefined
      ? "There was no backup, so the store starts again from the transcripts."
      : `The backup of ${formatMinute(backupMadeAtMs)} is back in its place.`;
  return {
    ...repaired(`The database was damaged. ${outcome}`),
    details: [`The damaged file is kept as ${setAside}`],
    remedy: "Restart any running agent, whose MCP server still has the old file open.",
  };
}
