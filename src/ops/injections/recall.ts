/** Recall at a prompt. The worker runs all of it when it is up, because its code is warm and a hook's is not. */
import type { RecallRequest, Verdict } from "../../base/offer";
import { projectByRowId } from "../../store/projects";
import { sessionById } from "../../store/sessions";
import { type App, appAt } from "../app";
import { findBearing } from "../search/bearing";
import { heldOfKind } from "./standpoint";

export async function recallFor(store: App, request: RecallRequest): Promise<Verdict> {
  const { prompt, shelves, keys, sessionRowId } = request;
  const app = appAt(store, request.cwd, projectByRowId(store.db, request.projectRowId));
  // Whoever runs this is the worker, or has waited for it already.
  app.askWorker = async () => undefined;

  const briefed = heldOfKind(keys, "brief").map((id) => sessionById(app.db, id)?.rowId);
  const sessions = [sessionRowId, ...briefed].filter((rowId) => rowId !== undefined);
  const { matches, reason } = await findBearing(app, { prompt, shelves, except: { sessions } });
  if (matches.length === 0) return { reason };
  const offer = (await import("./offer-hits")).offerHits(app, request, matches, reason);
  return offer ? { offer, reason } : { reason: "what bears on it is in the context already, or was rated not useful" };
}
