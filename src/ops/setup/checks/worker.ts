import { existsSync, rmSync } from "node:fs";

import type { Paths } from "../../../base/paths";
import { workerAddress, workerRecordPath } from "../../../embed/worker-address";
import { askWorker, stopWorker } from "../../../embed/worker-client";
import { tryLock } from "../../../store/lock";
import { type Examination, fault, type Finding, ok, REPAIR_IT, repaired, warning } from "./check";

const PATIENCE_MS = 3000;
const RETRY_MS = 100;

/** The worker's lock dies with it, which tells a hung worker from one that only left its socket behind. */
export async function checkWorker(paths: Paths, { repair }: Examination): Promise<Finding> {
  // One that is starting or leaving holds the lock for a moment without listening.
  for (const untilMs = Date.now() + PATIENCE_MS; Date.now() < untilMs; await Bun.sleep(RETRY_MS)) {
    const absent = checkAbsent(paths, repair);
    if (absent) return absent;
    const status = await askWorker(paths, "status", null, PATIENCE_MS);
    if (status)
      return ok(`Running as process ${status.pid}, in ${Math.round(status.residentBytes / 2 ** 20)} MB.`);
  }
  if (!repair) return fault("The worker is hung, so recall at a prompt goes by words alone.", REPAIR_IT);
  await stopWorker(paths);
  await Bun.sleep(RETRY_MS);
  if (checkAbsent(paths, repair))
    return repaired("The worker was hung, and has been stopped. The next session starts a new one.");
  return fault(
    "The worker is hung, and could not be stopped.",
    "End the process `keepsake worker` yourself.",
  );
}

function checkAbsent(paths: Paths, repair: boolean): Finding | undefined {
  using lock = tryLock(paths, "worker");
  if (!lock) return undefined;
  const socket = process.platform === "win32" ? undefined : workerAddress(paths);
  const stale = [socket, workerRecordPath(paths)].filter((path): path is string =>
    Boolean(path && existsSync(path)),
  );
  if (stale.length === 0) return ok("Not running. It starts with a session, and leaves when idle.");
  if (!repair) return warning("A worker that was killed left a stale socket.", "The next one replaces it.");
  for (const path of stale) rmSync(path, { force: true });
  return repaired("Removed the stale socket of a worker that was killed.");
}
