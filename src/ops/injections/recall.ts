/** Recall at a prompt. The worker runs all of it when it is up, because its code is warm and a hook's is not. */
import type { RecallRequest, Verdict } from "../../base/offer";
import type { Match } from "../../base/passage";
import { choreTerms, isSameChore } from "../../rank/chores";
import { bearingOdds } from "../../rank/gate";
import { projectByRowId } from "../../store/projects";
import { shortPromptsWith } from "../../store/recollection";
import { sessionById, sessionByRowId } from "../../store/sessions";
import { type App, appAt } from "../app";
import { isOutdated } from "../notes/outdated";
import { findBearing } from "../search/bearing";
import { heldOfKind } from "./standpoint";

/** A longer first prompt states a job of its own. */
const CONTINUATION_CHARS = 600;
const CHORE_SESSIONS = 3;
/** A prompt this long is a plan or a paste. */
const SELF_CONTAINED_CHARS = 2000;
/**
 * A prompt that leans on its running session, or brings its own context, shares words with the past by chance.
 * An earlier session must then match strongly, and in meaning too.
 */
const WITH_CONTEXT = { odds: 5, cosine: 0.5 };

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
  const { matches: found, reason } = await findBearing(app, { prompt, shelves, except: { sessions } });
  if (found.length === 0) return { reason };
  // Indexing would keep the prompt waiting. The catch up at the end of this turn does it.
  const matches = found.filter((match) => !isOutdated(app, match));
  if (matches.length === 0) return { reason: "the note that bears on it has changed since it was indexed" };

  const isPast = ({ shelf }: Match): boolean => shelf.kind === "sessions";
  const oddsOf = (match: Match | undefined): number => (match ? bearingOdds(match.evidence!) : 0);
  const own = matches.find((match) => isPast(match) && match.sourceId === sessionRowId);
  const underWay = sessionRowId !== undefined && Boolean(sessionByRowId(app.db, sessionRowId)?.promptCount);
  const least = underWay || prompt.length > SELF_CONTAINED_CHARS ? WITH_CONTEXT : { odds: 0, cosine: -1 };
  const addsEnough = (match: Match): boolean =>
    oddsOf(match) > Math.max(least.odds, oddsOf(own)) && (match.evidence!.cosine ?? 1) >= least.cosine;
  const chore = isChore(app, prompt);
  // A memory or a note on how a chore is done is worth having; its earlier runs are not.
  const worthy = matches.filter((match) => !isPast(match) || (!chore && addsEnough(match)));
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
