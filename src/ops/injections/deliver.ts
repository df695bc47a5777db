/** Decides which offers enter a context, and records them. Nothing reaches a model by another way. */
import { fence } from "../../base/fence";
import type { Offer } from "../../base/offer";
import { estimateTokens } from "../../base/tokens";
import { write } from "../../store/database";
import { type ContextId, type Held, heldIn, insertInjection, resetContext } from "../../store/injections";
import type { App } from "../app";
import { hasNewPatterns } from "../privacy/new-rules";

/** How far apart an agent may start the hooks of one event. */
const SAME_EVENT_MS = 1000;

/** One call of a hook. */
export interface Occasion extends ContextId {
  /** The same for all hooks of one event. */
  event: string;
  atMs: number;
  /** After this nobody waits for the answer, so it must not be recorded as given. */
  answerByMs?: number;
  /** The map has a hook of its own, which runs beside the other. */
  isMap: boolean;
  /** The context has just begun, or lost what it held. */
  resets: boolean;
  fits(context: string): boolean;
}

export interface Proposal {
  /** Most wanted first. */
  offers: Offer[];
  /** Lines for the user alone. */
  notices: string[];
  /** Keys to record for the context, though nothing is injected under them. */
  marks: string[];
  /** Runs in the transaction that records it. */
  onDelivery?(): void;
}

export interface Delivery extends Proposal {
  context: string;
}

export const NOTHING: Delivery = { offers: [], notices: [], marks: [], context: "" };

/** Decides and records in one transaction, so that of two copies of a hook only the first speaks. */
export function deliver(app: App, occasion: Occasion, proposal: Proposal): Delivery {
  const { db, project } = app;
  const silent = proposal.offers.length + proposal.notices.length + proposal.marks.length === 0;
  if (silent && !(occasion.resets && heldIn(db, occasion).length > 0)) return NOTHING;

  return write(db, () => {
    if (Date.now() > (occasion.answerByMs ?? Infinity)) return NOTHING;
    if (occasion.resets) resetContext(db, occasion, occasion.event, occasion.atMs - SAME_EVENT_MS);
    const delivery = admit(app, occasion, proposal);
    for (const offer of delivery.offers) {
      const text = render(offer);
      insertInjection(db, project.rowId, { ...occasion, ...offer, text, tokens: estimateTokens(text) });
    }
    if (delivery.notices.length + delivery.marks.length > 0) {
      const blank = { tokens: 0, keys: delivery.marks, summary: "", reason: "", text: "" };
      insertInjection(db, project.rowId, { ...occasion, ...blank, kind: "notice" });
    }
    delivery.onDelivery?.();
    return delivery;
  });
}

/** The part of a proposal that is new to the context and within its budget. It records nothing. */
export function admit(app: App, occasion: Occasion, proposal: Proposal): Delivery {
  const ofThisEvent = (held: Held): boolean =>
    held.event === occasion.event && held.atMs >= occasion.atMs - SAME_EVENT_MS;
  const held = heldIn(app.db, occasion).filter((one) => !occasion.resets || ofThisEvent(one));
  if (held.some((one) => ofThisEvent(one) && (one.kind === "map") === occasion.isMap)) return NOTHING;

  const keys = new Set(held.flatMap((one) => one.keys));
  let spareTokens = held.reduce((spare, one) => spare - one.tokens, app.settings["inject.budget_tokens"]);
  const delivery: Delivery = { ...proposal, offers: [], context: "" };
  for (const whole of proposal.offers) {
    if (whole.keys.length > 0 && whole.keys.every((key) => keys.has(key))) continue;
    const before = delivery.context && `${delivery.context}\n\n`;
    const masked = hasNewPatterns(app)
      ? { ...whole, text: app.redact(whole.text), summary: app.redact(whole.summary) }
      : whole;
    const offer = shorten(masked, (text) => occasion.fits(before + text));
    const text = offer && render(offer);
    if (!text || estimateTokens(text) > spareTokens) continue;
    spareTokens -= estimateTokens(text);
    delivery.offers.push(offer);
    delivery.context = before + text;
  }
  return delivery;
}

/** An offer as the model sees it. */
export function render(offer: Offer): string {
  return offer.instruction ? `${fence(offer.text)}\n${offer.instruction}` : fence(offer.text);
}

/** Drops last lines, because past its cap an agent drops the end or the middle, and the fence with it. */
function shorten(offer: Offer, fits: (text: string) => boolean): Offer | undefined {
  if (fits(render(offer))) return offer;
  const lines = offer.text.split("\n");
  for (let count = lines.length - 1; count > 0; count--) {
    const shorter = { ...offer, text: `${lines.slice(0, count).join("\n")}\n[…]` };
    if (fits(render(shorter))) return shorter;
  }
  return undefined;
}
