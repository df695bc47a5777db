/** What a tool call of Claude Code and its result amount to. */
import type { Outcome } from "../../base/turn";
import { type Fields, fieldsOf, listOf, textOf } from "../fields";
import { commandSteps, type Step, taskListStep } from "../steps";
import { tagged, textsOf, withoutClientBlocks } from "./transcripts-text";

interface Result {
  text: string;
  outcome: Outcome;
  /** The client's structured copy, which is left unread on long lines. */
  data: Fields;
}

type Tool = (input: Fields, result: Result) => Step[];

const REFUSAL = "The user doesn't want to";
const NOT_ALLOWED =
  /^(?:The user doesn't want to|\[Request interrupted|Permission (?:to use|for this)|Claude requested permissions|This (?:Bash )?command (?:requires approval|contains multiple operations))/;
const REASON = /(?:the user said:|reason for the rejection:)\s*/;
const REASON_CLOSING = "\n\nNote: The user's next message may";
const TASK_OUTCOMES = new Map<unknown, Outcome>([
  ["completed", "ok"],
  ["deleted", "refused"],
]);

const shell: Tool = (input, { text, outcome }) => {
  if (text.startsWith("<tool_use_error>")) return [];
  const stillRunning = outcome === "ok" && text.startsWith("Command running in background");
  const output = outcome === "refused" || stillRunning ? "" : withoutClientBlocks(text);
  return commandSteps(textOf(input.command), output, stillRunning ? undefined : outcome);
};

const edit: Tool = (input) => {
  const path = textOf(input.file_path ?? input.notebook_path);
  const isPlanDraft = /[\\/]\.claude[\\/]plans[\\/]/.test(path);
  return path && !isPlanDraft ? [{ kind: "edit", text: path }] : [];
};

const plan: Tool = (input, { text, outcome, data }) => {
  const body = textOf(input.plan) || textOf(data.plan) || text.split(/## Approved Plan.*\n/)[1];
  return body && outcome !== "failed" ? [{ kind: "plan", text: body, outcome }] : [];
};

const subagent: Tool = (input, { text }) => {
  if (/^(?:Async agent launched|Spawned successfully)/.test(text)) return [];
  const [report = ""] = text.split(/\n?agentId: \w+ \(/, 1);
  return report ? [{ kind: "report", text: report, detail: textOf(input.description) }] : [];
};

const subagentOutput: Tool = (_input, { text }) => {
  const done =
    text.includes("<task_type>local_agent</task_type>") && text.includes("<status>completed</status>");
  const report = done ? tagged(text, "output") : "";
  // Some clients give the subagent's whole log here, which is no report.
  return report && !report.includes("[Tool: ") ? [{ kind: "report", text: report }] : [];
};

const question: Tool = (_input, { data }) =>
  Object.entries(fieldsOf(data.answers)).flatMap(([asked, answer]): Step[] =>
    textOf(answer) ? [{ kind: "prompt", text: textOf(answer), detail: asked }] : [],
  );

const todoList: Tool = (input) => [
  taskListStep(
    listOf(input.todos).map((todo) => ({ subject: textOf(todo.content), done: todo.status === "completed" })),
  ),
];

const taskCreate: Tool = (input, { text, data }) => {
  const id = textOf(fieldsOf(data.task).id) || /#(\w+)/.exec(text)?.[1];
  return [{ kind: "task", text: textOf(input.subject), detail: id, outcome: "open" }];
};

const taskUpdate: Tool = (input) => {
  if (!input.status) return [];
  const id = typeof input.taskId === "number" ? String(input.taskId) : textOf(input.taskId);
  return [
    {
      kind: "task",
      text: textOf(input.subject),
      detail: id,
      outcome: TASK_OUTCOMES.get(input.status) ?? "open",
    },
  ];
};

function onSuccess(tool: Tool): Tool {
  return (input, result) => (result.outcome === "ok" ? tool(input, result) : []);
}

/** No MCP tool is listed, so the replies of our own server are never stored. */
const TOOLS = new Map<unknown, Tool>([
  ["Bash", shell],
  ["PowerShell", shell],
  ["Edit", onSuccess(edit)],
  ["MultiEdit", onSuccess(edit)],
  ["Write", onSuccess(edit)],
  ["NotebookEdit", onSuccess(edit)],
  ["ExitPlanMode", plan],
  ["exit_plan_mode", plan],
  ["Agent", onSuccess(subagent)],
  ["Task", onSuccess(subagent)],
  ["TaskOutput", onSuccess(subagentOutput)],
  ["AskUserQuestion", onSuccess(question)],
  ["TodoWrite", onSuccess(todoList)],
  ["TaskCreate", onSuccess(taskCreate)],
  ["TaskUpdate", onSuccess(taskUpdate)],
]);

export function isRemembered(call: Fields): boolean {
  return TOOLS.has(call.name);
}

/** `call` is absent for a tool that is not remembered; what the user said in refusing it still counts. */
export function resultSteps(call: Fields | undefined, block: Fields, data: unknown): Step[] {
  if (!call && block.is_error !== true) return [];
  const text = textsOf(block.content).join("\n");
  const outcome = block.is_error !== true ? "ok" : NOT_ALLOWED.test(text) ? "refused" : "failed";
  const input = fieldsOf(call?.input);
  const steps = TOOLS.get(call?.name)?.(input, { text, outcome, data: fieldsOf(data) }) ?? [];

  const reason = outcome === "refused" ? refusalReason(text) : "";
  if (!reason) return steps;
  return [...steps, { kind: "prompt", text: reason, detail: `Allow ${textOf(call?.name) || "this tool"}?` }];
}

function refusalReason(text: string): string {
  const opening = text.startsWith(REFUSAL) ? REASON.exec(text) : null;
  if (!opening) return "";
  const [reason = ""] = text.slice(opening.index + opening[0].length).split(REASON_CLOSING, 1);
  // The client words some reasons itself, and speaks of the user in the third person.
  return reason.startsWith("The user ") ? "" : withoutClientBlocks(reason);
}
