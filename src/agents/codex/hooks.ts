import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

import type { HookContext, HookEvent } from "../../base/hook-event";
import type { Hooks } from "../agent";
import { type Fields, fieldsOf, listOf, textOf } from "../fields";
import { formatReply, hookContext, type InjectingEvents, requiredText, startSource } from "../hook-protocol";
import { peek } from "../transcript-files";

/** Past this Codex cuts out the middle. */
const CONTEXT_CAP_BYTES = 10_000;
const TAIL_BYTES = 256 * 1024;

const INJECTING: InjectingEvents = {
  start: "SessionStart",
  prompt: "UserPromptSubmit",
  "command-failed": "PostToolUse",
  "file-read": "PostToolUse",
};

function parse(input: unknown): HookEvent | undefined {
  const payload = fieldsOf(input);
  const context = hookContext(payload);
  switch (requiredText(payload, "hook_event_name")) {
    case "SessionStart":
      return { ...context, kind: "start", source: startSource(payload) };
    case "UserPromptSubmit":
      return {
        ...context,
        kind: "prompt",
        prompt: typedPart(textOf(payload.prompt)),
        typed: !context.subagentId,
      };
    case "PostToolUse":
      return payload.tool_name === "Bash" ? commandEvent(context, payload) : undefined;
    // Codex's daemon reports an end a minute after the user quits, when their next agent has long started.
    case "Stop":
    case "Interrupt":
    case "SessionEnd":
      return { ...context, kind: "end", cleared: payload.reason === "clear" };
    default:
      return undefined;
  }
}

/** The editor extension puts open files and the selection ahead of what the user typed. */
export function typedPart(prompt: string): string {
  return prompt.split("## My request for Codex:").at(-1)!.trim();
}

/** The payload has neither the exit code nor the files that were read. The transcript has both by now. */
function commandEvent(context: HookContext, payload: Fields): HookEvent | undefined {
  const item = recordedItem(context.transcriptPath ?? "", requiredText(payload, "tool_use_id"));
  if (item.status === "failed") {
    const command = requiredText(fieldsOf(payload.tool_input), "command");
    return { ...context, kind: "command-failed", command, output: textOf(item.aggregated_output) };
  }
  const path = textOf(listOf(item.parsed_cmd).find(({ type }) => type === "read")?.path);
  const folder = textOf(item.cwd).startsWith("file:") ? fileURLToPath(textOf(item.cwd)) : textOf(item.cwd);
  return path ? { ...context, kind: "file-read", path: resolve(context.cwd, folder, path) } : undefined;
}

function recordedItem(transcriptPath: string, id: string): Fields {
  const tail = peek(transcriptPath, "tail", TAIL_BYTES);
  const at = tail.lastIndexOf(`"type":"CommandExecution","id":${JSON.stringify(id)}`);
  if (at < 0) return {};
  try {
    const line = tail.slice(tail.lastIndexOf("\n", at) + 1, tail.indexOf("\n", at));
    return fieldsOf(fieldsOf(fieldsOf(JSON.parse(line)).payload).item);
  } catch {
    // The line is still being written.
    return {};
  }
}

export const hooks: Hooks = {
  parse,
  format: (event, reply) => formatReply(INJECTING, event, reply),
  fits: (context) => Buffer.byteLength(context) <= CONTEXT_CAP_BYTES,
};
