/** Scripted stand-ins for the APIs that Codex, OpenCode and Gemini CLI call, all following one kind of script. */
import { eventStream, serveScripted } from "./scripted-server";

/** One answer of the model: words, or a call of the client's own tool for that job. */
export interface Move {
  text?: string;
  shell?: string;
  read?: string;
  /** The path of a new file. */
  write?: string;
  /** The name and arguments of one of keepsake's tools. */
  mcp?: [string, object];
  /** Any other tool, by the client's name for it. */
  tool?: [string, object];
  /** How full the client should think the context is. */
  tokens?: number;
}

interface Api {
  /** Titles, summaries and other side requests offer the model no tools. */
  isConversation(body: any): boolean;
  answer(move: Move, path: string): Response;
}

const newId = (prefix: string) => `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;

function codexItem({ text, shell, read, write, mcp, tool }: Move) {
  if (text)
    return { type: "message", id: newId("msg"), role: "assistant", content: [{ type: "output_text", text }] };
  const ids = { id: newId("ctc"), call_id: newId("call") };
  if (tool) return { ...ids, type: "function_call", name: tool[0], ...tool[1] };
  let call: [string, unknown] = ["exec_command", { cmd: shell ?? `cat ${read}` }];
  if (write) call = ["apply_patch", `*** Begin Patch\n*** Add File: ${write}\n+new\n*** End Patch`];
  if (mcp) call = [`mcp__keepsake__${mcp[0]}`, mcp[1]];
  const input = `text(await tools.${call[0]}(${JSON.stringify(call[1])}))`;
  return { ...ids, type: "custom_tool_call", name: "exec", input };
}

const responses: Api = {
  isConversation: (body) => JSON.stringify(body).includes("exec_command"),
  answer(move) {
    const tokens = move.tokens ?? 100;
    const response = {
      id: newId("resp"),
      usage: { input_tokens: tokens, output_tokens: 0, total_tokens: tokens },
    };
    return eventStream([
      { type: "response.created", response },
      { type: "response.output_item.done", item: codexItem(move) },
      { type: "response.completed", response },
    ]);
  },
};

function openCodeCall({ shell, read, write, mcp, tool }: Move): [string, object] | undefined {
  if (shell) return ["bash", { command: shell, description: "Run" }];
  if (read) return ["read", { filePath: read }];
  if (write) return ["write", { filePath: write, content: "new\n" }];
  return mcp ? [`keepsake_${mcp[0]}`, mcp[1]] : tool;
}

const chatCompletions: Api = {
  isConversation: (body) => body.tools?.length > 0,
  answer(move) {
    const call = openCodeCall(move);
    const invocation = call && { name: call[0], arguments: JSON.stringify(call[1]) };
    const delta = call
      ? { tool_calls: [{ index: 0, id: newId("call"), type: "function", function: invocation }] }
      : { content: move.text };
    const usage = { prompt_tokens: move.tokens ?? 100, completion_tokens: 10 };
    return eventStream([
      { choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }], usage },
      "[DONE]",
    ]);
  },
};

function geminiCall({ shell, read, write, mcp, tool }: Move): [string, object] | undefined {
  if (shell) return ["run_shell_command", { command: shell }];
  if (read) return ["read_file", { file_path: read }];
  if (write) return ["write_file", { file_path: write, content: "new\n" }];
  return mcp ? [`mcp_keepsake_${mcp[0]}`, mcp[1]] : tool;
}

const generateContent: Api = {
  isConversation: (body) => body.tools?.length > 0,
  answer(move, path) {
    if (path.endsWith(":countTokens")) return Response.json({ totalTokens: 100 });
    const call = geminiCall(move);
    const part = call ? { functionCall: { name: call[0], args: call[1] } } : { text: move.text };
    const answer = {
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: move.tokens ?? 100, candidatesTokenCount: 10 },
    };
    return path.endsWith(":streamGenerateContent") ? eventStream([answer]) : Response.json(answer);
  },
};

const APIS = { codex: responses, opencode: chatCompletions, gemini: generateContent };

export type Client = keyof typeof APIS;

/** Each request of the conversation takes the next move. Any other is answered with `aside`. */
export function serveModel(client: Client, moves: Move[], aside = "OK") {
  const api = APIS[client];
  const requests: unknown[] = [];
  const { origin } = serveScripted(({ path, body }) => {
    if (!body) return Response.json({}, { status: 404 });
    if (!api.isConversation(body)) return api.answer({ text: aside }, path);
    return api.answer(moves[requests.push(body) - 1] ?? { text: "OK" }, path);
  });
  return { origin, requests };
}
