import { wakeWorker } from "../embed/worker-client";
import type { App } from "../ops/app";
import { tell } from "./output";

/** Tells what was done and how to take it back. The worker then embeds it and makes a backup. */
export async function tellChange(app: App, { change }: { change?: string }, message: string): Promise<void> {
  tell(change ? `${message}\nTo take it back: keepsake undo ${change}` : message);
  if (change && app.settings.worker) await wakeWorker(app.paths);
}
