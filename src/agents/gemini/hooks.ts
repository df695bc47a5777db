import { resolve } from "node:path";

import type { HookContext, HookEvent } from "../../base/hook-event";
import type { Hooks } from "../agent";
import { type Fields, fieldsOf, textOf } from "../fields";
import { formatReply, hookContext, type InjectingEvents, requiredText, startSource } from "../hook-protocol";
import { peek } from "../transcript-files";
import { isScripted, shellResult, typedPart } from "./text";

/** The client has no cap. This much is known to pass. */
const CONTEXT_CAP_CHARS = 100_000;
const TAIL_BYTES = 512 * 1024;
const SAME_TURN_MS = 1000;

const INJECTING: InjectingEvents = {
  start: "SessionStart",
  prompt: "BeforeAgent",
  "command-failed": "AfterTool",
  "file-read": "AfterTool",
};

function parse(input: unknown): HookEvent | undefined {
  const payload = fieldsOf(input);
  const context = hookContext(payload);
  switch (requiredText(payload, "hook_event_name")) {
    case "SessionStart":
      return { ...context, kind: "start", source: startSource(payload) };
    case "BeforeAgent": {
      const prompt = typedPart(textOf(payload.prompt));
      const scripted = isScripted(textOf(payload.prompt)) || undefined;
      const compacted = wasCompressed(context.transcriptPath ?? "");
      return { ...context, scripted, kind: "prompt", prompt, typed: prompt !== "", compacted };
    }
    case "AfterTool":
      return toolEvent(context, payload);
    case "AfterAgent":
      return { ...context, kind: "stop" };
    case "SessionEnd":
      return { ...context, kind: "end", cleared: payload.reason === "clear" };
    default:
      return undefined;
  }
}

function toolEvent(context: HookContext, payload: Fields): HookEvent | undefined {
  const input = fieldsOf(payload.tool_input);
  const response = fieldsOf(payload.tool_response);
  if (payload.tool_name === "read_file" && !response.error)
    return { ...context, kind: "file-read", path: resolve(context.cwd, requiredText(input, "file_path")) };
  if (payload.tool_name !== "run_shell_command") return undefined;
  const { output, outcome } = shellResult(textOf(response.llmContent));
  if (outcome !== "failed") return undefined;
  return { ...context, kind: "command-failed", command: requiredText(input, "command"), output };
}

/** No event tells of compression, but the transcript notes the messages that it removed. */
function wasCompressed(transcriptPath: string): boolean {
  const tail = peek(transcriptPath, "tail", TAIL_BYTES);
  const removedAt = tail.lastIndexOf('"removeIds":[');
  if (removedAt < 0) return false;
  const since = tail.slice(removedAt);
  const compressedAtMs = Date.parse(/"lastUpdated":"([^"]+)"/.exec(since)?.[1] ?? "");
  // The prompt that set it off is written just after it, and its hook ran before.
  const prompts = since.matchAll(/"timestamp":"([^"]+)","type":"user","content":\[\{"text"/g);
  return prompts.every(([, time = ""]) => Date.parse(time) - compressedAtMs < SAME_TURN_MS);
}

export const hooks: Hooks = {
  parse,
  format: (event, reply) => formatReply(INJECTING, event, reply),
  fits: (context) => context.length <= CONTEXT_CAP_CHARS,
};
