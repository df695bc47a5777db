import type { Paths } from "../base/paths";
import { WORKER_LOCK } from "../embed/worker-address";
import { askWorker, stopWorker, workerEnv } from "../embed/worker-client";
import { tryLock } from "../store/lock";

/** A worker that takes longer than this to answer is hung. */
const PATIENCE_MS = 3000;
const RETRY_MS = 50;

/**
 * Makes this process the database's one worker, taking over from one that is hung or of another build.
 * Gives nothing when a sound one is running, which has then been asked to catch up.
 */
export async function claimWorkerLock(paths: Paths): Promise<Disposable | undefined> {
  const free = tryLock(paths, WORKER_LOCK);
  if (free) return free;

  // However many hooks fire meanwhile, only one process waits.
  using nextInLine = tryLock(paths, "next-worker");
  if (!nextInLine) return undefined;
  for (const giveUpAtMs = Date.now() + 4 * PATIENCE_MS; Date.now() < giveUpAtMs; await Bun.sleep(RETRY_MS)) {
    const askedAtMs = Date.now();
    if (await askWorker(paths, "catch-up", workerEnv(paths), PATIENCE_MS)) return undefined;
    if (Date.now() - askedAtMs > PATIENCE_MS - RETRY_MS) await stopWorker(paths);
    const lock = tryLock(paths, WORKER_LOCK);
    if (lock) return lock;
  }
  return undefined;
}
