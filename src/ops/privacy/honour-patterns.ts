import type { App } from "../app";
import { hasNewPatterns } from "./new-rules";

/** Commands and servers can afford to mask the store before they show any of it. Catch up clears the copies. */
export function honourNewPatterns(app: App): void {
  if (app.mode === "on" && hasNewPatterns(app))
    (require("./apply-rules") as typeof import("./apply-rules")).applyNewRules(app);
}
