/** Search by meaning needs a model that runs, and a vector for each passage. */
import { errorMessage } from "../../../base/errors";
import { counted } from "../../../base/wording";
import { embedHere } from "../../../embed/embedder";
import { wakeWorker } from "../../../embed/worker-client";
import type { App } from "../../app";
import { embeddingCounts, embedPending } from "../../search/embed-pending";
import { type Examination, type Finding, ok, repaired, warning } from "./check";

/** A longer backlog would keep the user waiting. */
const EMBED_NOW_PASSAGES = 500;

export async function checkMeaning(app: App, { repair, onProgress }: Examination): Promise<Finding> {
  try {
    await embedHere(app.paths, "Does the model run?");
  } catch (error) {
    return warning(
      `The model cannot run, so search goes by words alone: ${errorMessage(error)}`,
      `It needs a supported platform, and leave to load a library from ${app.paths.runtime}.`,
    );
  }
  const { embedded, pending } = embeddingCounts(app);
  if (pending === 0) return ok(`The model runs, and has embedded ${counted(embedded, "passage")}.`);
  if (repair && pending <= EMBED_NOW_PASSAGES) {
    const made = await embedPending(app, (done, total) => onProgress?.({ step: "embedding", done, total }));
    return repaired(`Made ${counted(made, "missing vector")}.`);
  }
  if (repair) await wakeWorker(app.paths);
  return warning(
    `${counted(pending, "passage")} without a vector can only be found by words.`,
    `${repair ? "They are being embedded in the background. " : ""}\`keepsake sync\` returns when all are done.`,
  );
}
