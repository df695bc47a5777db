import { UserError } from "../base/errors";
import { LIMITS, sizeName } from "../base/limits";

const STDIN_WAIT_MS = 2000;
const REMEDY = "This command is for agents to call. If one did, run `keepsake doctor`.";

/** Gives nothing when stdin cannot be read, or stays open. */
export function readPayload(): Promise<string | undefined> {
  return new Promise((resolve) => {
    setTimeout(resolve, STDIN_WAIT_MS);
    Bun.stdin
      .slice(0, LIMITS.hookPayloadBytes)
      .text()
      .then(resolve, () => resolve(undefined));
  });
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
