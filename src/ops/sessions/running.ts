import { DAY_MS } from "../../base/dates";
import { isAlive } from "../../base/processes";
import type { Session } from "../../base/turn";

/** Process ids are reused, so one that has been silent for this long proves nothing. */
export const MAX_SILENCE_MS: number = DAY_MS / 2;

/** A killed agent reports no end, so its process is looked for. */
export function isRunning({ pid, activeAtMs }: Session): boolean {
  if (!pid || pid <= 1 || Date.now() - activeAtMs > MAX_SILENCE_MS) return false;
  return isAlive(pid);
}
