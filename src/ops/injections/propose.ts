import type { HookEvent } from "../../base/hook-event";
import type { Offer } from "../../base/offer";
import type { App } from "../app";

/** What is worth saying at an event, most wanted first. Each trigger's code loads only when it is due. */
export async function propose(
  app: App,
  agentName: string,
  event: HookEvent,
  isMap: boolean,
): Promise<Offer[]> {
  if (event.kind !== "start") return [];
  if (!isMap) return (await import("../sessions/resume")).resumeOffers(app, event.sessionId, event.source);
  if (!app.settings["inject.map"]) return [];
  const { offer } = await (await import("../notes/map")).notesMap(app, agentName);
  return offer ? [offer] : [];
}
