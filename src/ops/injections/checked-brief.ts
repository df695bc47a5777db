import { FENCE_CHARS } from "../../base/fence";
import type { Offer } from "../../base/offer";
import type { Session } from "../../base/turn";
import { oneLine } from "../../base/wording";
import type { App } from "../app";
import { briefOf } from "../sessions/brief";
import { checkSession } from "./drift";

const CARD_CHARS = 2000;
const LINE_CHARS = 400;

/** Adds what has become of the session's files, after the offer's first line, which names the session. */
export async function withDrift(app: App, offer: Offer, session: Session): Promise<Offer> {
  const since = checkSession(app, session, (await briefOf(app, session)).files);
  if (!since) return offer;
  const lines = offer.text
    .split("\n")
    .toSpliced(1, 0, oneLine(since, offer.kind === "card" ? LINE_CHARS / 2 : LINE_CHARS));
  const room = CARD_CHARS - FENCE_CHARS - 1 - (offer.instruction?.length ?? 0);
  while (offer.kind === "card" && lines.join("\n").length > room) lines.pop();
  return { ...offer, text: lines.join("\n") };
}
