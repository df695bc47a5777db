/** An agent may work in a folder that has stricter rules than the one that its session belongs to. */
import { isAbsolute } from "node:path";

import type { Redact } from "../../base/redacted";
import type { Hold, Ledger } from "../../store/ledger";
import { type App, appAt } from "../app";
import { holdsOn } from "./holds";

export interface Rules {
  holds: Hold[];
  redact: Redact;
}

/** Gives the rules of a session's own folder, together with those of the folder that it is asked about. */
export function rulesOfSession(app: App, ledger: Ledger, sessionId: string): (cwd?: string) => Rules {
  const own: Rules = { holds: holdsOn(app, ledger, sessionId), redact: app.redact };
  const known = new Map([[app.cwd, own]]);
  const rulesAt = (cwd: string): Rules => {
    const there = appAt(app, cwd, app.project);
    const samePatterns = Bun.deepEquals(there.settings["privacy.patterns"], app.settings["privacy.patterns"]);
    return {
      holds: [...own.holds, ...holdsOn(there, ledger, sessionId)],
      redact: samePatterns ? app.redact : (text) => there.redact(app.redact(text)),
    };
  };
  return (cwd) => {
    if (!cwd || !isAbsolute(cwd)) return own;
    if (!known.has(cwd)) known.set(cwd, rulesAt(cwd));
    return known.get(cwd)!;
  };
}
