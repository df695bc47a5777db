import { DAY_MS, MINUTE_MS } from "../../../base/dates";
import { write } from "../../../store/database";
import type { App } from "../../app";
import { storeTurns } from "../../sessions/store-turns";
import { SAMPLE_SESSIONS } from "./sessions";

/** Stores the sample's sessions in the app's project, as if `agent` had just handed them over. */
export function storeSampleSessions(app: App, agent: string): void {
  for (const { id, title, branch, daysAgo, steps } of SAMPLE_SESSIONS) {
    const endedAtMs = Date.now() - daysAgo * DAY_MS;
    const turns = steps.map((step, index) => ({
      ...step,
      branch,
      key: `${id}:${index}`,
      atMs: endedAtMs - (steps.length - index) * 2 * MINUTE_MS,
    }));
    write(app.db, () => storeTurns(app, { sessionId: id, agent, title, turns }));
  }
}
