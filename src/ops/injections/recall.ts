/** Recall at a prompt. The worker runs all of it when it is up, because its code is warm and a hook's is not. */
import type { RecallRequest, Verdict } from "../../base/offer";
import type { Match } from "../../base/passage";
import { choreTerms, isSameChore } from "../../rank/chores";
import { bearingOdds } from "../../rank/gate";
import { projectByRowId } from "../../store/projects";
import { shortPromptsWith } from "../../store/recollection";
import { sessionById, sessionByRowId } from "../../store/sessions";
import { type App, appAt } from "../app";
import { findBearing } from "../search/bearing";
import { heldOfKind } from "./standpoint";

/** A longer prompt is a plan or a paste, and brings its own context. */
const CONTINUATION_CHARS = 600;
const CHORE_SESSIONS = 3;
/** Once a session is under way, most prompts lean on what it has just said, and match the past by chance. */
const UNDER_WAY_ODDS = 5;

export async function recallFor(store: App, request: RecallRequest): Promise<Verdict> {
  const app = appAt(store, request.cwd, projectByRowId(store.db, request.projectRowId));
  // Whoever runs this is the worker, or has waited for it already.
  app.askWorker = async () => undefined;
  const { prompt, keys } = request;
  if (request.first && app.settings["inject.continuation"] && prompt.length <= CONTINUATION_CHARS) {
    const { continuationOffer } = await import("./continuation");
    // With resume = "full" the last session has come as a brief, and is not on the card.
    const offer = await continuationOffer(app, prompt, [
      ...heldOfKind(keys, "brief"),
      ...heldOfKind(keys, "card"),
    ]);
    if (offer)
      return keys.includes(offer.keys[0]!)
        ? { reason: "its brief is in the context already" }
        : { offer, reason: offer.reason };
  }
  return app.settings["inject.prompt"]
    ? recallHits(app, request)
    : { reason: "`inject.prompt` is false in the settings" };
}

async function recallHits(app: App, request: RecallRequest): Promise<Verdict> {
  const { prompt, shelves, keys, sessionRowId } = request;
  const sessions = heldOfKind(keys, "brief").flatMap((id) => sessionById(app.db, id)?.rowId ?? []);
  const { matches, reason } = await findBearing(app, { prompt, shelves, except: { sessions } });
  if (matches.length === 0) return { reason };

  const isPast = ({ shelf }: Match): boolean => shelf.kind === "sessions";
  const oddsOf = (match: Match | undefined): number => (match ? bearingOdds(match.evidence!) : 0);
  const own = matches.find((match) => isPast(match) && match.sourceId === sessionRowId);
  const underWay = sessionRowId !== undefined && Boolean(sessionByRowId(app.db, sessionRowId)?.promptCount);
  const bar = Math.max(underWay ? UNDER_WAY_ODDS : 0, oddsOf(own));
  const chore = isChore(app, prompt);
  // A memory or a note on how a chore is done is worth having; its earlier runs are not.
  const worthy = matches.filter((match) => !isPast(match) || (!chore && oddsOf(match) > bar));
  if (worthy.length === 0)
    return {
      reason: chore ? "it is a recurring chore" : "no earlier session adds enough to what this one holds",
    };

  const offer = (await import("./offer-hits")).offerHits(app, request, worthy, reason);
  return offer
    ? { offer, reason }
    : { reason: "what bears on it is in the context already, was rated not useful, or is of another ticket" };
}

function isChore(app: App, prompt: string): boolean {
  const terms = choreTerms(prompt);
  if (!terms?.length) return false;
  const alike = shortPromptsWith(app.db, app.project.rowId, terms).filter(({ text }) =>
    isSameChore(terms, text),
  );
  return new Set(alike.map(({ sessionRowId }) => sessionRowId)).size >= CHORE_SESSIONS;
}
