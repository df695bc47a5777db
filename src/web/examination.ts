/** `doctor` takes seconds and points its process at a scratch store meanwhile, so it gets a process of its own. */

import { existsSync } from "node:fs";

import { errorMessage } from "../base/errors";
import { workerCommand } from "../embed/worker-client";
import type { App } from "../ops/app";
import { type Check, fault } from "../ops/setup/checks/check";

export interface Health {
  isRunning: boolean;
  /** Of the last examination that finished. */
  checks?: Check[];
  atMs?: number;
}

const healthByFolder = new Map<string, Health>();

export function lastHealth(app: App): Health {
  return healthByFolder.getOrInsert(app.cwd, { isRunning: false });
}

/** Starts an examination that repairs nothing, unless one is running. */
export function examine(app: App): Health {
  const health = lastHealth(app);
  if (health.isRunning) return health;
  health.isRunning = true;
  // A project outlives its folder.
  void runDoctor(existsSync(app.cwd) ? app.cwd : process.cwd())
    .catch((error) => [{ subject: "Doctor", ...fault(errorMessage(error), "Run `keepsake doctor`.") }])
    .then((checks) => Object.assign(health, { isRunning: false, checks, atMs: Date.now() }));
  return health;
}

async function runDoctor(cwd: string): Promise<Check[]> {
  const child = Bun.spawn([...workerCommand().slice(0, -1), "doctor", "--dry-run", "--json"], {
    cwd,
    env: process.env,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  const [printed, told] = await Promise.all([
    new Response(child.stdout).text(),
    new Response(child.stderr).text(),
  ]);
  if (!printed) throw new Error(told.trim() || "The checks did not finish.");
  return JSON.parse(printed);
}
