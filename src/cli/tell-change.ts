import { wakeWorker } from "../embed/worker-client";
import type { App } from "../ops/app";
import { teamRemarks } from "../ops/team/status";
import { tell } from "./output";

/** Tells what was done and how to take it back. The worker then embeds it and makes a backup. */
export async function tellChange(app: App, { change }: { change?: string }, message: string): Promise<void> {
  const undoing = change ? [`To take it back: keepsake undo ${change}`] : [];
  tell([message, ...teamRemarks(app, change), ...undoing].join("\n"));
  if (change && app.settings.worker) await wakeWorker(app.paths);
}
