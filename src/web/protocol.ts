/** What the server and the page agree on. Browsers load this. */

import type { Memory } from "../base/memory";

export const CHALLENGE_PATH = "/challenge";
/** Holds the challenge, signed with the page's key. */
export const PROOF_HEADER = "keepsake-proof";

/** Part of the reply to whatever changed a memory. */
export interface Outcome {
  /** What `POST /undo` takes. */
  change?: string;
  /** What the change means for the team. */
  remarks?: string[];
}

/** The body of every reply that is not a success. */
export interface Refusal {
  message: string;
  remedy: string;
  /** With status 409: the memory as it is now. */
  current?: Memory;
}
