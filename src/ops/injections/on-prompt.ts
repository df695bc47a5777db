/** What a typed prompt is answered with: the brief of the session that it carries on, a few hits, or nothing. */
import type { RecallRequest, Verdict } from "../../base/offer";
import type { App } from "../app";
import { projectShelves } from "../search/scope";
import { heldOfKind, type Standpoint } from "./standpoint";

/** The key of a context whose first prompt has passed. */
export const PROMPTED = "prompted";

/** A longer prompt is a plan or a paste, and brings its own context. */
const CONTINUATION_CHARS = 600;
/** Of a longer paste only the start and the end are looked at, so that it costs no more time. */
const HEAD_CHARS = 20_000;
const TAIL_CHARS = 1000;

export async function answerPrompt(app: App, prompt: string, standpoint: Standpoint): Promise<Verdict> {
  const { settings } = app;
  if (
    awaitsFirstPrompt(standpoint) &&
    settings["inject.continuation"] &&
    prompt.length <= CONTINUATION_CHARS
  ) {
    const { continuationOffer } = await import("./continuation");
    // With resume = "full" the last session has come as a brief, and is not on the card.
    const ids = [...heldOfKind(standpoint.keys, "brief"), ...heldOfKind(standpoint.keys, "card")];
    const offer = await continuationOffer(app, prompt, ids);
    if (offer && !standpoint.keys.has(offer.keys[0]!)) return { offer, reason: offer.reason };
  }
  if (!settings["inject.prompt"]) return { reason: "`inject.prompt` is false in the settings" };

  const request: RecallRequest = {
    cwd: app.cwd,
    projectRowId: app.project.rowId,
    prompt: (
      prompt.slice(0, HEAD_CHARS) + prompt.slice(Math.max(HEAD_CHARS, prompt.length - TAIL_CHARS))
    ).toWellFormed(),
    shelves: await projectShelves(app),
    keys: [...standpoint.keys],
    sessionRowId: standpoint.session?.rowId,
  };
  return (await import("./recall")).recallFor(app, request);
}

export function awaitsFirstPrompt({ keys, session }: Standpoint): boolean {
  return !keys.has(PROMPTED) && !session?.promptCount && heldOfKind(keys, "card").length > 0;
}
