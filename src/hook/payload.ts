import { UserError } from "../base/errors";
import { LIMITS, sizeName } from "../base/limits";

const STDIN_WAIT_MS = 2000;
/** How much of each end of a long prompt is looked at. */
const PROMPT_END_CHARS = 20_000;
const REMEDY = "This command is for agents to call. If one did, run `keepsake doctor`.";

/** Gives nothing when stdin cannot be read, or stays open. */
export function readPayload(): Promise<string | undefined> {
  return new Promise((resolve) => {
    setTimeout(resolve, STDIN_WAIT_MS);
    Bun.stdin
      .slice(0, LIMITS.hookPayloadBytes)
      .text()
      .then(withShortPrompt)
      .then(resolve, () => resolve(undefined));
  });
}

/** A huge paste would cost time at every later step. What is stored comes from the transcript, not from here. */
function withShortPrompt(text: string): string {
  // A tool's payload may be as long, and need not be parsed here.
  if (text.length <= 2 * PROMPT_END_CHARS || !text.includes('"prompt"')) return text;
  try {
    const { prompt, ...others } = JSON.parse(text);
    if (typeof prompt !== "string" || prompt.length <= 2 * PROMPT_END_CHARS) return text;
    const ends = `${prompt.slice(0, PROMPT_END_CHARS)}\n${prompt.slice(-PROMPT_END_CHARS)}`;
    return JSON.stringify({ ...others, prompt: ends });
  } catch {
    // `parsePayload` says what is wrong with it.
    return text;
  }
}

export function parsePayload(text: string | undefined): unknown {
  if (text === undefined) throw new UserError("A hook was given no payload in time.", { remedy: REMEDY });
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message would quote the payload.
    const limit = sizeName(LIMITS.hookPayloadBytes);
    throw new UserError(`A hook's payload is not JSON, or is over ${limit}.`, { remedy: REMEDY });
  }
}
