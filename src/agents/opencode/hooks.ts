/** OpenCode has no hooks of its own. These are the payloads that `plugin.ts` sends. */
import { resolve } from "node:path";

import type { HookEvent } from "../../base/hook-event";
import type { Hooks } from "../agent";
import { fieldsOf, textOf } from "../fields";
import { formatReply, hookContext, type InjectingEvents, requiredText, startSource } from "../hook-protocol";

/** The client has no cap. This much is known to pass. */
const CONTEXT_CAP_CHARS = 100_000;

const INJECTING: InjectingEvents = {
  start: "SessionStart",
  prompt: "UserPromptSubmit",
  "command-failed": "CommandFailed",
  "file-read": "FileRead",
};

function parse(input: unknown): HookEvent | undefined {
  const payload = fieldsOf(input);
  const context = hookContext(payload);
  switch (requiredText(payload, "hook_event_name")) {
    case "SessionStart":
      return { ...context, kind: "start", source: startSource(payload) };
    case "UserPromptSubmit":
      return { ...context, kind: "prompt", prompt: textOf(payload.prompt), typed: Boolean(payload.prompt) };
    case "CommandFailed":
      return {
        ...context,
        kind: "command-failed",
        command: requiredText(payload, "command"),
        output: textOf(payload.output),
      };
    case "FileRead":
      return { ...context, kind: "file-read", path: resolve(context.cwd, requiredText(payload, "path")) };
    case "Stop":
      return { ...context, kind: "stop" };
    case "SessionEnd":
      return { ...context, kind: "end", cleared: false };
    default:
      return undefined;
  }
}

export const hooks: Hooks = {
  parse,
  format: (event, reply) => formatReply(INJECTING, event, reply),
  fits: (context) => context.length <= CONTEXT_CAP_CHARS,
};
