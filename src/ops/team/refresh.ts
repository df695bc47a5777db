/** What every door calls first. Where nothing is shared, it costs one query and loads no other code. */
import { isSharingAnywhere } from "../../store/team";
import type { App } from "../app";
import type { Followed } from "./follow";

/** Brings the team's memories in step with this checkout. */
export function refreshTeam(app: App, inHook: boolean = false): Followed | undefined {
  if (!isSharingAnywhere(app.db)) return undefined;
  return (require("./follow") as typeof import("./follow")).followCheckout(app, inHook);
}
