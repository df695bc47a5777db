/** What a finished tool call of Gemini CLI amounts to. */
import { type Fields, fieldsOf, listOf, textOf } from "../fields";
import { commandSteps, type Step, taskListStep } from "../steps";
import { shellResult } from "./text";

const OWN_FOLDER = /[\\/]\.gemini[\\/]tmp[\\/]/;
const PLAN_FILE = /[\\/]plans[\\/][^\\/]+\.md$/;
const SUBAGENT_RESULT =
  /^(?:<untrusted_context>\n)?Subagent '[^\n]*' finished\.\nTermination Reason: GOAL\nResult:\n/;

/** MCP tools are left out, so the replies of our own server are never stored. */
export function callSteps(call: Fields): Step[] {
  const args = fieldsOf(call.args);
  const response = fieldsOf(fieldsOf(listOf(call.result)[0]?.functionResponse).response);
  const result = textOf(response.output);
  if (call.name === "run_shell_command") return shellSteps(textOf(args.command), call.status, result);
  if (call.status !== "success" || textOf(call.name).startsWith("mcp_")) return [];

  switch (call.name) {
    case "replace":
    case "write_file": {
      const path = textOf(fieldsOf(call.resultDisplay).filePath) || textOf(args.file_path);
      if (!OWN_FOLDER.test(path)) return path ? [{ kind: "edit", text: path }] : [];
      const text = textOf(fieldsOf(call.resultDisplay).newContent) || textOf(args.content);
      return text && PLAN_FILE.test(path) ? [{ kind: "plan", text }] : [];
    }
    case "write_todos": {
      const todos = listOf(args.todos).filter(({ status }) => status !== "cancelled");
      return [
        taskListStep(
          todos.map((todo) => ({ subject: textOf(todo.description), done: todo.status === "completed" })),
        ),
      ];
    }
    default: {
      if (!SUBAGENT_RESULT.test(result)) return [];
      const text = result.replace(SUBAGENT_RESULT, "").replace(/\n<\/untrusted_context>$/, "");
      return [{ kind: "report", text, detail: textOf(args.prompt ?? args.objective) }];
    }
  }
}

function shellSteps(command: string, status: unknown, result: string): Step[] {
  if (status === "cancelled") return commandSteps(command, "", "refused");
  if (status !== "success") return [];
  const { output, outcome } = shellResult(result);
  return commandSteps(command, output, outcome);
}
