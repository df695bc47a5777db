/** What a typed prompt is answered with: the brief of the session that it carries on, a few hits, or nothing. */
import type { Offer } from "../../base/offer";
import { CONTINUATION_CHARS } from "../../rank/continuation";
import { sessionById } from "../../store/sessions";
import type { App } from "../app";
import { findBearing } from "../search/bearing";
import { projectShelves } from "../search/scope";
import { heldOfKind, type Standpoint } from "./standpoint";

/** The key of a context whose first prompt has passed. */
export const PROMPTED = "prompted";

export interface Verdict {
  offer?: Offer;
  /** Why it is offered, or why nothing is. */
  reason: string;
}

export async function answerPrompt(app: App, prompt: string, standpoint: Standpoint): Promise<Verdict> {
  if (
    awaitsFirstPrompt(standpoint) &&
    app.settings["inject.continuation"] &&
    prompt.length <= CONTINUATION_CHARS
  ) {
    const { continuationOffer } = await import("./continuation");
    // With resume = "full" the last session has come as a brief, and is not on the card.
    const ids = [...heldOfKind(standpoint, "brief"), ...heldOfKind(standpoint, "card")];
    const offer = await continuationOffer(app, prompt, ids);
    if (offer && !standpoint.keys.has(offer.keys[0]!)) return { offer, reason: offer.reason };
  }
  if (!app.settings["inject.prompt"]) return { reason: "`inject.prompt` is false in the settings" };

  const briefed = heldOfKind(standpoint, "brief").map((id) => sessionById(app.db, id));
  const { matches, reason } = await findBearing(app, {
    prompt,
    shelves: await projectShelves(app),
    except: { sessions: [standpoint.session, ...briefed].flatMap((session) => session?.rowId ?? []) },
  });
  if (matches.length === 0) return { reason };
  const offer = (await import("./recall")).recallOffer(app, { prompt, matches, reason }, standpoint);
  return offer
    ? { offer, reason }
    : { reason: "what bears on it is in the context already, or was rated not useful" };
}

export function awaitsFirstPrompt(standpoint: Standpoint): boolean {
  return (
    !standpoint.keys.has(PROMPTED) &&
    !standpoint.session?.promptCount &&
    heldOfKind(standpoint, "card").length > 0
  );
}
