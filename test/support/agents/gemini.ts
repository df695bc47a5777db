/** Writes Gemini CLI transcripts, with each message repeated as the client repeats it. */
import type { Step } from "../transcript";
import { clock, type Fixture, INJECTED, jsonLines } from "./fixture";

const CONTEXT = `<hook_context>${Bun.escapeHTML(INJECTED)}</hook_context>`;

function records(step: Step, timestamp: string): (object | string)[] {
  const message = (type: string, content: unknown) => ({ id: crypto.randomUUID(), timestamp, type, content });
  const updated = { $set: { lastUpdated: timestamp } };
  function toolCall(name: string, args: object, output: string) {
    const asked = message("gemini", "");
    const result = [{ functionResponse: { name, response: { output } } }];
    const finished = { ...asked, toolCalls: [{ id: name, name, args, status: "success", result }] };
    const scheduled = { ...asked, toolCalls: [{ id: name, name, args, status: "scheduled" }] };
    return [
      asked,
      updated,
      scheduled,
      finished,
      { ...finished, tokens: {} },
      message("user", result),
      updated,
    ];
  }

  if ("raw" in step) return [step.raw];
  if ("user" in step) {
    const prompt = message("user", [{ text: step.user }, { text: CONTEXT }]);
    return [
      message("user", [{ text: CONTEXT }]),
      prompt,
      updated,
      ...toolCall("mcp_keepsake_search", {}, INJECTED),
    ];
  }
  if ("reply" in step) {
    const reply = message("gemini", step.reply);
    return [reply, updated, { ...reply, tokens: {} }];
  }
  if ("summary" in step) {
    return [
      message("user", [{ text: `<state_snapshot>${step.summary}</state_snapshot>` }]),
      message("gemini", [{ text: "Got it. Thanks for the additional context!" }]),
      message("user", [{ text: "A prompt that compression kept, under a new id." }]),
      { $patch: { removeIds: [] } },
      updated,
    ];
  }
  if ("edit" in step) return toolCall("replace", { file_path: step.edit }, "Successfully modified file.");
  const lines = [
    `Output: ${step.output || "(empty)"}`,
    ...(step.failed ? ["Exit Code: 1"] : []),
    "Process Group PGID: 7",
  ];
  const output = `<untrusted_context>\n${lines.join("\n")}\n</untrusted_context>\n\n${CONTEXT}`;
  return toolCall("run_shell_command", { command: step.command }, output);
}

export const gemini: Fixture = {
  agent: "gemini",
  events: { prompt: "BeforeAgent", stop: "AfterAgent" },
  write(home, steps, { id = crypto.randomUUID(), atMs } = {}) {
    const now = clock(atMs);
    const opening = {
      id: "opening",
      type: "user",
      content: [{ text: "<session_context>…</session_context>" }],
    };
    const said = steps.flatMap((step) => records(step, new Date(now()).toISOString()));
    home.write(".gemini/tmp/shop/.project_root", home.project);
    const path = home.write(
      `.gemini/tmp/shop/chats/session-2026-03-09T10-00-${id.slice(0, 8)}.jsonl`,
      jsonLines([{ sessionId: id, projectHash: "0", kind: "main" }, opening, ...said]),
    );
    return { id, path, payload: { session_id: id, transcript_path: path, cwd: home.project } };
  },
};
