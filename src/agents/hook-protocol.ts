/** What the agents' hook protocols share: the fields that every payload has, and the shape of a reply. */
import { UserError } from "../base/errors";
import type { HookContext, HookEvent, HookReply, StartSource } from "../base/hook-event";
import { type Fields, textOf } from "./fields";

const START_SOURCES: readonly StartSource[] = ["startup", "resume", "fork", "clear", "compact"];

/** By kind of event, the agent's name for those at which it takes context. */
export type InjectingEvents = Partial<Record<HookEvent["kind"], string>>;

export function requiredText(fields: Fields, name: string): string {
  const value = textOf(fields[name]);
  if (value) return value;
  throw new UserError(`The hook payload has no ${name}.`, {
    remedy: "If the agent was updated lately, upgrade keepsake.",
  });
}

export function hookContext(payload: Fields): HookContext {
  return {
    sessionId: requiredText(payload, "session_id"),
    cwd: requiredText(payload, "cwd"),
    transcriptPath: textOf(payload.transcript_path) || undefined,
    subagentId: textOf(payload.agent_id) || undefined,
  };
}

export function startSource(payload: Fields): StartSource {
  return START_SOURCES.find((known) => known === payload.source) ?? "startup";
}

export function formatReply(injecting: InjectingEvents, event: HookEvent, reply: HookReply): string {
  if (event.kind === "end") return "";
  const hookEventName = injecting[event.kind];
  const hookSpecificOutput =
    hookEventName && reply.context ? { hookEventName, additionalContext: reply.context } : undefined;
  if (!hookSpecificOutput && !reply.message) return "";
  return JSON.stringify({ systemMessage: reply.message || undefined, hookSpecificOutput });
}
