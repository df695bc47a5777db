/** What is worth saying at an event. Each trigger's code loads only when it is due. */
import type { HookEvent } from "../../base/hook-event";
import type { Offer } from "../../base/offer";
import type { App } from "../app";
import type { Proposal } from "./deliver";
import { standpointOf } from "./standpoint";

export async function propose(
  app: App,
  agentName: string,
  event: HookEvent,
  isMap: boolean,
): Promise<Proposal> {
  const { settings } = app;
  if (isMap) return proposing(event.kind === "start" ? await mapOffer(app, agentName) : undefined);
  if (event.kind === "start") {
    const { startOffers, suggest } = await import("./at-start");
    const offers = await startOffers(app, event.sessionId, event.source);
    return { ...proposing(...offers), ...suggest(app, event) };
  }
  if (event.kind === "prompt") return proposeAtPrompt(app, agentName, event);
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

async function proposeAtPrompt(
  app: App,
  agentName: string,
  event: HookEvent & { kind: "prompt" },
): Promise<Proposal> {
  const standpoint = standpointOf(app, event);
  const restored: (Offer | undefined)[] = [];
  if (event.compacted) {
    const { startOffers } = await import("./at-start");
    restored.push(...(await startOffers(app, event.sessionId, "compact")), await mapOffer(app, agentName));
    standpoint.keys = new Set(restored.flatMap((offer) => offer?.keys ?? []));
  }
  if (!event.typed) return proposing(...restored);
  const { answerPrompt, awaitsFirstPrompt, PROMPTED } = await import("./on-prompt");
  const { offer } = await answerPrompt(app, event.prompt, standpoint);
  return { ...proposing(...restored, offer), marks: awaitsFirstPrompt(standpoint) ? [PROMPTED] : [] };
}

async function mapOffer(app: App, agentName: string): Promise<Offer | undefined> {
  if (!app.settings["inject.map"]) return undefined;
  return (await (await import("../notes/map")).notesMap(app, agentName)).offer;
}

function proposing(...offers: (Offer | undefined)[]): Proposal {
  return { offers: offers.filter((offer) => offer !== undefined), notices: [], marks: [] };
}
