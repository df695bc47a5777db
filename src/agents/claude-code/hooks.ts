import type { HookContext, HookEvent } from "../../base/hook-event";
import type { Hooks } from "../agent";
import { fieldsOf, textOf } from "../fields";
import { formatReply, hookContext, type InjectingEvents, requiredText, startSource } from "../hook-protocol";

/** Past this the model gets a file path and a preview instead. */
const CONTEXT_CAP_CHARS = 10_000;

/** The client submits these as if they were prompts. */
const CLIENT_TAGS = [
  "<task-notification",
  "<teammate-message",
  "<system-reminder",
  "<local-command-",
  "<command-",
];

/** Context at any other event is an error, or at Stop forces another model call. */
const INJECTING: InjectingEvents = {
  start: "SessionStart",
  prompt: "UserPromptSubmit",
  "command-failed": "PostToolUseFailure",
  "file-read": "PostToolUse",
};

function parse(received: unknown): HookEvent | undefined {
  const payload = fieldsOf(received);
  const name = requiredText(payload, "hook_event_name");
  // Editors and desktop apps drive the SDK for a person, so only `claude -p` counts.
  const scripted = process.env.CLAUDE_CODE_ENTRYPOINT === "sdk-cli" || undefined;
  const context: HookContext = { ...hookContext(payload), scripted };
  const toolInput = fieldsOf(payload.tool_input);

  switch (name) {
    case "SessionStart":
      return { ...context, kind: "start", source: startSource(payload) };
    case "UserPromptSubmit": {
      const prompt = textOf(payload.prompt);
      const opening = prompt.trimStart();
      return {
        ...context,
        kind: "prompt",
        prompt,
        typed: !CLIENT_TAGS.some((tag) => opening.startsWith(tag)),
      };
    }
    case "PostToolUseFailure": {
      if (payload.tool_name !== "Bash" || payload.is_interrupt === true) return undefined;
      const command = requiredText(toolInput, "command");
      return { ...context, kind: "command-failed", command, output: textOf(payload.error) };
    }
    case "PostToolUse":
      if (payload.tool_name !== "Read") return undefined;
      return { ...context, kind: "file-read", path: requiredText(toolInput, "file_path") };
    case "Stop":
      return { ...context, kind: "stop", lastReply: textOf(payload.last_assistant_message) || undefined };
    // The last message of a failed turn is the API's error, which the model never said.
    case "StopFailure":
    case "Interrupt":
      return { ...context, kind: "stop" };
    case "SessionEnd":
      return { ...context, kind: "end", cleared: payload.reason === "clear" };
    default:
      return undefined;
  }
}

export const hooks: Hooks = {
  parse,
  format: (event, reply) => formatReply(INJECTING, event, reply),
  fits: (context) => context.length <= CONTEXT_CAP_CHARS,
};
