/** All slow work, in the order that makes the store useful soonest. `sync` and the worker both run it. */
import { renewLog } from "../store/database";
import { READ_LOCK, tryLock, waitForLock } from "../store/lock";
import type { App } from "./app";
import { doChores } from "./chores";
import { findDirectives } from "./injections/find-directives";
import { upkeep } from "./injections/upkeep";
import { indexAllNotes } from "./notes/index-all";
import type { Skipped } from "./notes/listing";
import { applyNewRules } from "./privacy/apply-rules";
import { finishScrub } from "./privacy/scrub";
import { embedPending } from "./search/embed-pending";
import { prepareBriefs } from "./sessions/brief";
import { findTranscripts, readTranscripts, type TranscriptsRead } from "./sessions/read-transcripts";
import { refreshSavedFiles } from "./sessions/save";
import { finishFollowing } from "./team/follow";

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
  /** Notes that were indexed or dropped. */
  notes: number;
  skippedNotes: Skipped[];
  embedded: number;
}

type Report = (step: Progress["step"]) => (done?: number, total?: number) => Promise<void>;

export async function catchUp(app: App, options: CatchUpOptions): Promise<CaughtUp> {
  const report: Report =
    (step) =>
    (done = 0, total = 0) => {
      options.onProgress?.({ step, done, total });
      // Lets a background run notice that its worker has gone.
      return new Promise((resolve) => setImmediate(resolve));
    };
  const read = await readAll(app, report);
  if (!options.embed) return { ...read, embedded: 0 };

  // A lock of its own, so that reading never waits for minutes of embedding.
  using _embedding = await takeLock(app, "embed", report);
  await doChores(app);
  await prepareBriefs(app, "all", report("briefs"));
  const embedded = await embedPending(app, report("embedding"));
  await findDirectives(app);
  renewLog(app.db);
  return { ...read, embedded };
}

async function readAll(app: App, report: Report): Promise<Omit<CaughtUp, "embedded">> {
  using _reading = await takeLock(app, READ_LOCK, report);
  applyNewRules(app);
  await finishScrub(app);
  const read = await readTranscripts(app, await findTranscripts(app), report("transcripts"));
  await report("notes")();
  const notes = await indexAllNotes(app);
  finishFollowing(app);
  await prepareBriefs(app, "likely", report("briefs"));
  await refreshSavedFiles(app);
  upkeep(app);
  renewLog(app.db);
  return { ...read, notes: notes.changed, skippedNotes: notes.skipped };
}

/** A person is not kept waiting behind the worker's run at low priority. */
async function takeLock(app: App, name: string, report: Report): Promise<Disposable> {
  const free = tryLock(app.paths, name);
  if (free) return free;
  await app.askWorker("give-way", null);
  return waitForLock(app.paths, name, report("waiting"));
}
