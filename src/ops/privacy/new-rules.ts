/** Between a change to the redaction rules and the catch up that applies it. Hooks load this. */
import { REDACTION_VERSION } from "../../base/redacted";
import { readFact } from "../../store/database";
import type { App } from "../app";

/** A hash, because a pattern may spell a secret. */
export function hashOfRules({ userSettings }: App): string {
  return Bun.SHA256.hash([REDACTION_VERSION, ...userSettings["privacy.patterns"]].join("\0"), "hex");
}

/** Whether stored text may still hold what the user's patterns mask, and must be masked on its way out. */
export function hasNewPatterns(app: App): boolean {
  return (
    app.userSettings["privacy.patterns"].length > 0 &&
    readFact(app.db, "redaction_rules") !== hashOfRules(app)
  );
}
