import { UserError } from "../base/errors";
import { LIMITS } from "../base/limits";

const STDIN_WAIT_MS = 2000;
const REMEDY = "This command is for agents to call. If one did, run `keepsake doctor`.";

export async function readPayload(): Promise<{ payload: unknown; hash: string }> {
  const { promise: late, resolve } = Promise.withResolvers<undefined>();
  const timer = setTimeout(resolve, STDIN_WAIT_MS);
  const text = await Promise.race([Bun.stdin.slice(0, LIMITS.hookPayloadBytes).text(), late]);
  clearTimeout(timer);
  if (text === undefined) throw new UserError("A hook was given no payload in time.", { remedy: REMEDY });
  try {
    return { payload: JSON.parse(text), hash: Bun.hash(text).toString(36) };
  } catch {
    // The parser's own message would quote the payload.
    const limit = `${LIMITS.hookPayloadBytes / 1024 / 1024} MB`;
    throw new UserError(`A hook's payload is not JSON, or is over ${limit}.`, { remedy: REMEDY });
  }
}
