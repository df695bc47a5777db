/** What the server and the page agree on. Browsers load this. */

import type { Memory } from "../base/memory";

export const CHALLENGE_PATH = "/challenge";
/** Holds the challenge, signed with the page's key. */
export const PROOF_HEADER = "keepsake-proof";

/** The body of every reply that is not a success. */
export interface Refusal {
  message: string;
  remedy: string;
  /** With status 409: the memory as it is now. */
  current?: Memory;
}
