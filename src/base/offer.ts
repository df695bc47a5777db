import type { Shelf } from "./passage";

export type OfferKind =
  "card" | "brief" | "restore" | "saved-context" | "map" | "pinned" | "prompt" | "error" | "file";

/** Text for the model's context, before it is fenced, checked against the budget and recorded. */
export interface Offer {
  kind: OfferKind;
  /** Stored text, which goes inside the fence. Each item in it says where and when it came from. */
  text: string;
  /** Our own words to the model, which go outside the fence. */
  instruction?: string;
  /** What it holds, such as `card:SESSION` or `turn:12`, so that nothing enters one context twice. */
  keys: string[];
  /** Why it is offered, for `keepsake why`. */
  reason: string;
  /** A few words for the user's screen. */
  summary: string;
}

/** Plain data, because it may travel to the worker. */
export interface RecallRequest {
  cwd: string;
  projectRowId: number;
  prompt: string;
  /** It is the first after a start card. */
  first: boolean;
  shelves: Shelf[];
  /** What the context holds. */
  keys: string[];
  /** The running session's row, where the context has seen that session. */
  sessionRowId?: number;
}

export interface Verdict {
  offer?: Offer;
  /** Why it is offered, or why nothing is. */
  reason: string;
}
