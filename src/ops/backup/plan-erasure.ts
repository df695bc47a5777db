/** Works out what this machine stores that another has forgotten. */
import { type Memory, STATUSES } from "../../base/memory";
import { sessionsIn } from "../../store/erasure";
import { memoriesOf, memoryOwners } from "../../store/memories";
import { isTeammates } from "../../store/team";
import { turnsOf } from "../../store/turns";
import { withMerged } from "../privacy/forget-targets";
import { isHeld } from "../privacy/holds";
import { type ForgetPlan, spreadOf } from "../privacy/plan-forget";
import { holdsFor } from "./barred";
import type { Exchange } from "./exchange";
import { isBarred, recordOf } from "./memory-clocks";

/** More sessions and memories than a person would have named one by one. */
const MOST_UNASKED = 20;

export interface Erasure extends ForgetPlan {
  /** It takes much, or what the other machine did not name and may never have seen. */
  needsConsent: boolean;
}

/** Nothing when nothing would go. */
export function planErasure(exchange: Exchange): Erasure | undefined {
  const { app, atlas, barred } = exchange;
  if (barred.ids.size + barred.incoming.holds.length === 0) return undefined;
  const named = [];
  const chosen = new Set<number>();
  let unnamed = false;
  for (const project of atlas.projects) {
    const holds = holdsFor(barred.incoming.holds, atlas, project.id);
    for (const session of sessionsIn(app.db, project.rowId)) {
      const whole = barred.ids.has(session.id);
      if (whole) named.push(session);
      for (const { id, key, atMs } of turnsOf(app.db, session.rowId)) {
        const byId = whole || barred.ids.has(key);
        if (!byId && !isHeld(holds, atMs)) continue;
        chosen.add(id);
        unnamed ||= !byId;
      }
    }
  }
  const goes = (memory: Memory): boolean =>
    barred.ids.has(memory.id) ||
    (barred.incoming.holds.length > 0 &&
      !isTeammates(app.db, memory) &&
      isBarred(exchange, recordOf(exchange, memory).record));
  const memories = withMerged(app, memoriesOf(app.db, memoryOwners(app.db), STATUSES).filter(goes));
  unnamed ||= memories.some(({ id }) => !barred.ids.has(id));
  if (chosen.size + memories.length === 0) return undefined;
  const spread = spreadOf(app, chosen);
  const needsConsent = unnamed || spread.sessions.length + memories.length > MOST_UNASKED;
  return { ...spread, named, memories, wholeProject: false, elsewhere: 0, needsConsent };
}
