/** All slow work, in the order that makes the store useful soonest. `sync` and the worker both run it. */
import { DAY_MS } from "../base/dates";
import { checkpoint, write } from "../store/database";
import { waitForLock } from "../store/lock";
import { deleteEmptySessions } from "../store/sessions";
import type { App } from "./app";
import { embedPending } from "./search/embed-pending";
import { findTranscripts, readTranscripts, type TranscriptsRead } from "./sessions/read-transcripts";

export interface Progress {
  step: "waiting" | "transcripts" | "notes" | "briefs" | "embedding";
  done: number;
  /** 0 where it is not known. */
  total: number;
}

export interface CatchUpOptions {
  embed: boolean;
  onProgress?: (progress: Progress) => void;
}

export interface CaughtUp extends TranscriptsRead {
  embedded: number;
}

export async function catchUp(app: App, options: CatchUpOptions): Promise<CaughtUp> {
  const report = (step: Progress["step"], done = 0, total = 0): void =>
    options.onProgress?.({ step, done, total });
  const read = await readAll(app, report);
  if (!options.embed) return { ...read, embedded: 0 };

  // A lock of its own, so that reading never waits for minutes of embedding.
  using _embedding = await waitForLock(app.paths, "embed", () => report("waiting"));
  const embedded = await embedPending(app, (done, total) => report("embedding", done, total));
  return { ...read, embedded };
}

async function readAll(
  app: App,
  report: (step: Progress["step"], done?: number, total?: number) => void,
): Promise<TranscriptsRead> {
  using _reading = await waitForLock(app.paths, "read", () => report("waiting"));
  const read = await readTranscripts(app, await findTranscripts(app), async (done, total) => {
    report("transcripts", done, total);
    await letQueriesIn();
  });
  write(app.db, () => deleteEmptySessions(app.db, Date.now() - 7 * DAY_MS));
  checkpoint(app.db);
  return read;
}

function letQueriesIn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
