/** What is worth saying at an event. Each trigger's code loads only when it is due. */
import type { HookEvent } from "../../base/hook-event";
import type { Offer } from "../../base/offer";
import type { App } from "../app";
import type { Proposal } from "./deliver";
import { standpointOf } from "./standpoint";

export async function propose(app: App, agentName: string, event: HookEvent, isMap: boolean): Promise<Proposal> {
  const { settings } = app;
  if (settings["inject.budget_tokens"] === 0) return proposing();
  if (isMap) {
    if (event.kind !== "start" || !settings["inject.map"]) return proposing();
    return proposing((await (await import("../notes/map")).notesMap(app, agentName)).offer);
  }
  if (event.kind === "start") {
    const { startOffers } = await import("./at-start");
    return proposing(...(await startOffers(app, event.sessionId, event.source)));
  }
  if (event.kind === "prompt" && event.typed) {
    const { answerPrompt, awaitsFirstPrompt, PROMPTED } = await import("./on-prompt");
    const standpoint = standpointOf(app, event);
    const { offer } = await answerPrompt(app, event.prompt, standpoint);
    return { ...proposing(offer), marks: awaitsFirstPrompt(standpoint) ? [PROMPTED] : [] };
  }
  if (event.kind === "command-failed" && settings["inject.errors"]) {
    const { failureOffer } = await import("./on-failure");
    return proposing(await failureOffer(app, event.output, standpointOf(app, event)));
  }
  if (event.kind === "file-read" && settings["inject.files"]) {
    const { fileOffer } = await import("./on-read");
    return proposing(await fileOffer(app, event.path, standpointOf(app, event)));
  }
  return proposing();
}

function proposing(...offers: (Offer | undefined)[]): Proposal {
  return { offers: offers.filter((offer) => offer !== undefined), notices: [], marks: [] };
}
