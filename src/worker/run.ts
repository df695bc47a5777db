/** `keepsake worker`: holds the model for hooks and commands, and catches up. Nothing depends on it. */
import { existsSync, rmSync, statSync } from "node:fs";

import { OWNER_ONLY_FILE, writeAtomically } from "../base/files";
import { logFailure } from "../base/log";
import { type Paths, resolvePaths } from "../base/paths";
import { loadSettings } from "../base/settings";
import { BUILD } from "../base/version";
import { modelEmbedder } from "../embed/embedder";
import type { ModelUse } from "../embed/model";
import type { WorkerReply, WorkerRequest } from "../embed/worker-protocol";
import { type App, openApp } from "../ops/app";
import { explain } from "../ops/explain";
import { createRedactor } from "../redact/redact";
import { HOOK_BUSY_TIMEOUT_MS, waitForLocks } from "../store/hook-connection";
import {
  Backlog,
  becomeBackgroundChild,
  CATCH_UP_ARGUMENT,
  EXIT_BACKUP_OWED,
  EXIT_UNFINISHED,
} from "./backlog";
import { claimWorkerLock } from "./claim";
import { handle, type WorkerState } from "./handlers";
import { listen } from "./listen";
import { restWhenQuiet } from "./rest";

const WATCH_EVERY_MS = 1000;

/** A long backlog is embedded in runs of this length, so that new turns are read and embedded between them. */
const RUN_MS = 15_000;

export async function runWorker(): Promise<never> {
  const paths = resolvePaths();
  const run = process.argv.includes(CATCH_UP_ARGUMENT) ? catchUpOnce : serve;
  try {
    // A worker that starts late must not bring back a store that was just removed.
    if (existsSync(paths.database)) await run(paths);
  } catch (error) {
    if (existsSync(paths.database)) reportFault(paths, error);
  } finally {
    process.exit(0);
  }
}

function reportFault(paths: Paths, error: unknown): void {
  const redact = createRedactor([]);
  const known = explain(error);
  logFailure(paths, "worker", known ?? error, redact);
  if (known) writeAtomically(paths.workerFault, redact(`${known.message} ${known.remedy}`), OWNER_ONLY_FILE);
}

function open(paths: Paths, use: ModelUse): App {
  return openApp({ cwd: paths.home, embedder: () => modelEmbedder(paths, use), workerWaitMs: 0 });
}

async function catchUpOnce(paths: Paths): Promise<void> {
  becomeBackgroundChild();
  const { catchUp } = await import("../ops/catch-up");
  using app = open(paths, "brief");
  await catchUp(app, {
    embed: true,
    onProgress({ step, done, total }) {
      if (step === "embedding" && done < total && performance.now() > RUN_MS) process.exit(EXIT_UNFINISHED);
    },
  });
  rmSync(paths.workerFault, { force: true });
  if ((await import("../ops/chores")).isBackupOwed(app)) process.exit(EXIT_BACKUP_OWED);
}

async function serve(paths: Paths): Promise<void> {
  using lock = await claimWorkerLock(paths);
  if (!lock) return;
  using app = open(paths, "lasting");
  waitForLocks(app.db, HOOK_BUSY_TIMEOUT_MS);
  const inode = statSync(paths.database).ino;
  let usedAtMs = Date.now();

  const backlog = new Backlog(() => {
    usedAtMs = Date.now();
    if (!loadSettings(paths.home).settings.worker) void exit();
  });
  const worker: WorkerState = { app, backlog, exit };
  const putOffRest = restWhenQuiet(app.db);
  // One request at a time, since a hook's changes the environment.
  let queue: Promise<unknown> = Promise.resolve();
  const ownFiles = listen(paths, (line, begin) => {
    const reply = queue.then(() => answer(line, begin));
    queue = reply.catch(() => {});
    return reply;
  });

  /** Whether the store was removed or replaced, or callers can no longer find this process. */
  function isCutOff(): boolean {
    return statSync(paths.database, { throwIfNoEntry: false })?.ino !== inode || !ownFiles.every(existsSync);
  }

  async function answer(line: string, begin: () => void): Promise<WorkerReply> {
    try {
      const { build, method, input } = JSON.parse(line) as WorkerRequest;
      if (build !== BUILD || isCutOff()) return await exit();
      if (method !== "status") {
        usedAtMs = Date.now();
        putOffRest();
      }
      return { output: await handle(worker, method, input, begin) };
    } catch (error) {
      logFailure(paths, "worker", error, app.redact);
      return {};
    }
  }

  async function exit(): Promise<never> {
    await backlog.cancel();
    for (const file of ownFiles) rmSync(file, { force: true });
    process.exit(0);
  }

  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, exit);
  process.on("unhandledRejection", (error) => {
    logFailure(paths, "worker", error, app.redact);
    void exit();
  });
  backlog.request();
  if (app.settings.worker) queue = app.embed("");

  const idleMs = Number(process.env.KEEPSAKE_WORKER_IDLE_SECONDS || 600) * 1000;
  while (!isCutOff() && (backlog.busy || Date.now() - usedAtMs < idleMs)) await Bun.sleep(WATCH_EVERY_MS);
  await exit();
}
