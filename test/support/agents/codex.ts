/** Writes Codex transcripts, with items or with the events that came before them. */
import { resolve } from "node:path";

import type { Step } from "../transcript";
import { clock, type Fixture, INJECTED, jsonLines } from "./fixture";

export const event = (type: string, fields: object = {}) => ({
  type: "event_msg",
  payload: { type, ...fields },
});
export const item = (type: string, fields: object) =>
  event("item_completed", { item: { type, id: crypto.randomUUID(), ...fields } });
export const response = (type: string, fields: object) => ({
  type: "response_item",
  payload: { type, ...fields },
});
export const raw = (...records: object[]): Step[] =>
  records.map((record) => ({ raw: JSON.stringify(record) }));

export function call(name: string, input: object, output: string) {
  const call_id = crypto.randomUUID();
  return [
    response("function_call", { name, arguments: JSON.stringify(input), call_id }),
    response("function_call_output", { call_id, output }),
  ];
}

const message = (role: string, text: string) =>
  response("message", { role, content: [{ type: "input_text", text }] });

function records(step: Step, cwd: string, hasItems: boolean): (object | string)[] {
  if ("raw" in step) return [step.raw];
  if ("summary" in step) {
    const opening = "Another language model started to solve this problem. Here is its summary:";
    return [{ type: "compacted", payload: { message: `${opening}\n${step.summary}` } }];
  }
  if ("user" in step) {
    const result = { content: [{ type: "text", text: INJECTED }] };
    return [
      message("user", step.user),
      hasItems
        ? item("UserMessage", { content: [{ type: "text", text: step.user }] })
        : event("user_message", { message: step.user }),
      message("developer", INJECTED),
      ...(hasItems
        ? [item("McpToolCall", { server: "keepsake", result })]
        : call("mcp__keepsake__search", {}, INJECTED)),
    ];
  }
  if ("reply" in step) {
    const content = [{ type: "Text", text: step.reply }];
    const said = hasItems
      ? item("AgentMessage", { content })
      : event("agent_message", { message: step.reply });
    return [said, message("assistant", step.reply)];
  }
  if ("edit" in step) {
    const changes = { [resolve(cwd, step.edit)]: { type: "update", move_path: null } };
    const patched = { call_id: crypto.randomUUID(), success: true, changes };
    return [
      hasItems ? item("FileChange", { status: "completed", changes }) : event("patch_apply_end", patched),
    ];
  }
  const { command, output = "", failed } = step;
  const [asked, answered] = call(
    "exec_command",
    { cmd: command },
    `Process exited with code ${failed ? 1 : 0}\nOutput:\n${output}`,
  );
  const run = {
    command: ["/bin/bash", "-lc", command],
    status: failed ? "failed" : "completed",
    aggregated_output: output,
  };
  return hasItems ? [asked, item("CommandExecution", run), answered] : [asked, answered];
}

export function codexFixture(meta: Record<string, unknown>): Fixture {
  return {
    agent: "codex",
    events: { prompt: "UserPromptSubmit", stop: "Stop" },
    write(home, steps, { id = Bun.randomUUIDv7(), atMs } = {}) {
      const now = clock(atMs);
      const time = () => new Date(now()).toISOString();
      const cwd = home.project;
      const header = {
        type: "session_meta",
        payload: { id, timestamp: time(), cwd, source: "cli", ...meta },
      };
      const lines = [header];
      for (const step of steps) {
        if ("user" in step) lines.push(event("task_started", { turn_id: crypto.randomUUID() }));
        lines.push(...records(step, cwd, meta.history_mode === "paginated"));
      }
      const stamped = lines.map((line) => (typeof line === "string" ? line : { timestamp: time(), ...line }));
      const path = home.write(
        `.codex/sessions/2026/03/09/rollout-2026-03-09T10-00-00-${id}.jsonl`,
        jsonLines(stamped),
      );
      return { id, path, payload: { session_id: id, transcript_path: path, cwd } };
    },
  };
}

export const codex = codexFixture({ history_mode: "paginated" });
export const codexWithoutItems = codexFixture({});
