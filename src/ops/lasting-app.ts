/** A server lives long, so it keeps the store open and leaves the model to the shared worker. */
import { existsSync, statSync } from "node:fs";

import { MINUTE_MS } from "../base/dates";
import { modelEmbedder } from "../embed/embedder";
import { type AskWorker, wakeWorker } from "../embed/worker-client";
import { type App, appAt, openApp } from "./app";
import { honourNewPatterns } from "./privacy/honour-patterns";

const WORKER_START_MS = 2000;
const WORKER_POLL_MS = 15;
/** After an upgrade the worker is another build, which ends whenever we call it. So a failed start is not soon repeated. */
const WORKER_RETRY_MS = 30 * MINUTE_MS;

let opened: { app: App; inode?: number } | undefined;
let workerFailedAtMs = 0;

/** With the settings as they are now. */
export function appForCall(): App {
  // `doctor` or `uninstall` may have replaced the file.
  if (opened && inodeOf(opened.app) !== opened.inode) {
    opened.app[Symbol.dispose]();
    opened = undefined;
  }
  if (!opened) {
    const app = openApp({ embedder: modelEmbedder });
    app.askWorker = startingOnDemand(app, app.askWorker);
    opened = { app, inode: inodeOf(app) };
  }
  const current = appAt(opened.app, opened.app.cwd);
  honourNewPatterns(current);
  return current;
}

/** Has the worker embed and back up what was just stored. */
export async function tellWorker(app: App): Promise<void> {
  if (mayUseWorker(app)) await wakeWorker(app.paths);
}

function startingOnDemand(app: App, ask: AskWorker): AskWorker {
  return async (method, input) => {
    if (!mayUseWorker(app)) return undefined;
    const output = await ask(method, input);
    if (output !== undefined || app.mode !== "on") return output;
    await wakeWorker(app.paths);
    for (const endMs = Date.now() + WORKER_START_MS; Date.now() < endMs; await Bun.sleep(WORKER_POLL_MS)) {
      if (await ask("status", null)) return ask(method, input);
    }
    workerFailedAtMs = Date.now();
    return undefined;
  };
}

/** Once an upgrade has removed this binary, it can start no worker, and would only end the new one. */
function mayUseWorker(app: App): boolean {
  return (
    app.settings.worker && existsSync(process.execPath) && Date.now() - workerFailedAtMs > WORKER_RETRY_MS
  );
}

function inodeOf(app: App): number | undefined {
  return statSync(app.paths.database, { throwIfNoEntry: false })?.ino;
}
