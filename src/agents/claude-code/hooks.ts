import type { HookContext, HookEvent, HookReply, StartSource } from "../../base/hook-event";
import type { Hooks } from "../agent";

/** Past this the model gets a file path and a preview instead. */
const CONTEXT_CAP_CHARS = 10_000;

const START_SOURCES: readonly StartSource[] = ["startup", "resume", "fork", "clear", "compact"];

/** The client submits these as if they were prompts. */
const CLIENT_TAGS = [
  "<task-notification",
  "<teammate-message",
  "<system-reminder",
  "<local-command-",
  "<command-",
];

/** Context at any other event is an error, or at Stop forces another model call. */
const INJECTING_EVENTS: Partial<Record<HookEvent["kind"], string>> = {
  start: "SessionStart",
  prompt: "UserPromptSubmit",
  "command-failed": "PostToolUseFailure",
  "file-read": "PostToolUse",
};

function field(record: unknown, name: string): unknown {
  return (record as Record<string, unknown> | null | undefined)?.[name];
}

function optionalText(record: unknown, name: string): string | undefined {
  const value = field(record, name);
  return typeof value === "string" && value !== "" ? value : undefined;
}

function requiredText(record: unknown, name: string): string {
  const value = optionalText(record, name);
  if (value === undefined) throw new Error(`The hook payload has no ${name}.`);
  return value;
}

function parse(payload: unknown): HookEvent | undefined {
  const name = requiredText(payload, "hook_event_name");
  const context: HookContext = {
    sessionId: requiredText(payload, "session_id"),
    cwd: requiredText(payload, "cwd"),
    transcriptPath: optionalText(payload, "transcript_path"),
    // Editors and desktop apps drive the SDK for a person, so only `claude -p` counts.
    scripted: process.env.CLAUDE_CODE_ENTRYPOINT === "sdk-cli" || undefined,
    subagentId: optionalText(payload, "agent_id"),
  };
  const toolInput = field(payload, "tool_input");

  switch (name) {
    case "SessionStart": {
      const source = START_SOURCES.find((known) => known === field(payload, "source")) ?? "startup";
      return { ...context, kind: "start", source };
    }
    case "UserPromptSubmit": {
      const prompt = optionalText(payload, "prompt") ?? "";
      const opening = prompt.trimStart();
      return {
        ...context,
        kind: "prompt",
        prompt,
        typed: !CLIENT_TAGS.some((tag) => opening.startsWith(tag)),
      };
    }
    case "PostToolUseFailure": {
      if (field(payload, "tool_name") !== "Bash" || field(payload, "is_interrupt") === true) return undefined;
      const output = optionalText(payload, "error") ?? "";
      return { ...context, kind: "command-failed", command: requiredText(toolInput, "command"), output };
    }
    case "PostToolUse":
      if (field(payload, "tool_name") !== "Read") return undefined;
      return { ...context, kind: "file-read", path: requiredText(toolInput, "file_path") };
    case "Stop":
      return { ...context, kind: "stop", lastReply: optionalText(payload, "last_assistant_message") };
    // The last message of a failed turn is the API's error, which the model never said.
    case "StopFailure":
    case "Interrupt":
      return { ...context, kind: "stop" };
    case "SessionEnd":
      return { ...context, kind: "end", cleared: field(payload, "reason") === "clear" };
    default:
      return undefined;
  }
}

function format(event: HookEvent, reply: HookReply): string {
  if (event.kind === "end") return "";
  const hookEventName = INJECTING_EVENTS[event.kind];
  const hookSpecificOutput =
    hookEventName && reply.context ? { hookEventName, additionalContext: reply.context } : undefined;
  if (!hookSpecificOutput && !reply.message) return "";
  return JSON.stringify({ systemMessage: reply.message || undefined, hookSpecificOutput });
}

export const hooks: Hooks = { parse, format, fits: (context) => context.length <= CONTEXT_CAP_CHARS };
