import type { Session } from "../../base/turn";
import { type ContextId, heldIn } from "../../store/injections";
import { sessionById } from "../../store/sessions";
import type { App } from "../app";

/** What a context already holds, which no trigger may offer again. */
export interface Standpoint {
  /** Such as `turn:12`, `memory:3` or `brief:SESSION`, in the order they were injected. */
  keys: ReadonlySet<string>;
  /** The running session. A subagent has not seen it. */
  session?: Session;
}

export const FRESH_CONTEXT: Standpoint = { keys: new Set() };

export function standpointOf(app: App, context: ContextId): Standpoint {
  return {
    keys: new Set(heldIn(app.db, context).flatMap((held) => held.keys)),
    session: context.subagentId ? undefined : sessionById(app.db, context.sessionId),
  };
}

/** What follows the prefix in each key that has it. */
export function heldOfKind(keys: Iterable<string>, prefix: "card" | "brief"): string[] {
  return [...keys].filter((key) => key.startsWith(`${prefix}:`)).map((key) => key.slice(prefix.length + 1));
}
