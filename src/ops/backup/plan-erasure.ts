/** Works out what this machine stores that another has forgotten. */
import type { Memory } from "../../base/memory";
import { sessionsIn } from "../../store/erasure";
import { memoriesOf, memoryOwners } from "../../store/memories";
import { turnsOf } from "../../store/turns";
import { isHeld } from "../privacy/holds";
import { type ForgetPlan, spreadOf } from "../privacy/plan-forget";
import { holdsFor } from "./barred";
import type { Exchange } from "./exchange";
import { isBarred, recordOf } from "./memory-clocks";
import { STATUSES } from "./memory-record";

/** More sessions and memories than a person would have named one by one. */
const MOST_UNASKED = 20;

export interface Erasure extends ForgetPlan {
  /** It takes much, or goes by a stretch of time, and so may take what the other machine never saw. */
  needsConsent: boolean;
}

/** Nothing when nothing would go. */
export function planErasure(exchange: Exchange): Erasure | undefined {
  const { app, atlas, barred } = exchange;
  if (barred.ids.size + barred.incoming.holds.length === 0) return undefined;
  const named = [];
  const chosen = new Set<number>();
  const memories: Memory[] = [];
  let byTime = false;
  for (const project of atlas.projects) {
    const holds = holdsFor(barred.incoming.holds, atlas, project.id);
    for (const session of sessionsIn(app.db, project.rowId)) {
      const whole = barred.ids.has(session.id);
      if (whole) named.push(session);
      for (const { id, key, atMs } of turnsOf(app.db, session.rowId)) {
        const byId = whole || barred.ids.has(key);
        if (!byId && !isHeld(holds, atMs)) continue;
        chosen.add(id);
        byTime ||= !byId;
      }
    }
  }
  for (const memory of memoriesOf(app.db, memoryOwners(app.db), STATUSES)) {
    const byId = barred.ids.has(memory.id);
    if (!byId && !(barred.incoming.holds.length > 0 && isBarred(exchange, recordOf(exchange, memory).record)))
      continue;
    memories.push(memory);
    byTime ||= !byId;
  }
  if (chosen.size + memories.length === 0) return undefined;
  const spread = spreadOf(app, chosen);
  const needsConsent = byTime || spread.sessions.length + memories.length > MOST_UNASKED;
  return { ...spread, named, memories, wholeProject: false, elsewhere: 0, needsConsent };
}
