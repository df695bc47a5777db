/** What a message of OpenCode and its parts amount to. */
import { type Fields, fieldsOf, listOf, textOf } from "../fields";
import { withoutHookContext } from "../hook-context-tags";
import { commandSteps, type Step, taskListStep } from "../steps";

const REFUSAL = /^The user (?:rejected permission|has specified a rule)/;
const FEEDBACK = "with the following feedback: ";

export function messageSteps(message: Fields, parts: Fields[], isScripted: boolean): Step[] {
  if (message.role === "user") {
    const text = spokenText(parts);
    return text ? [{ kind: "prompt", text: isScripted ? unquoted(text) : text }] : [];
  }
  if (message.role !== "assistant") return [];
  if (message.summary === true) {
    const text = spokenText(parts);
    return text && !message.error ? [{ kind: "summary", text }] : [];
  }
  const steps = parts.flatMap((part): Step[] => {
    const text = spokenText([part]);
    return text ? [{ kind: "reply", text }] : toolSteps(part.tool, fieldsOf(part.state));
  });
  const wasStopped = fieldsOf(message.error).name === "MessageAbortedError";
  return wasStopped ? [...steps, { kind: "interrupt", text: "" }] : steps;
}

/** Synthetic text is the client's or a plugin's, ours included. */
function spokenText(parts: Fields[]): string {
  const spoken = parts.filter((part) => part.type === "text" && !part.synthetic && !part.ignored);
  return spoken
    .map((part) => textOf(part.text))
    .join("\n\n")
    .trim();
}

/** `opencode run` puts quotes around an argument that has spaces. */
function unquoted(text: string): string {
  const inner = text.slice(1, -1);
  const isOneArgument = text === `"${inner}"` && !inner.replaceAll('\\"', "").includes('"');
  return isOneArgument && inner ? inner.replaceAll('\\"', '"') : text;
}

/** MCP tools are left out, so the replies of our own server are never stored. */
function toolSteps(tool: unknown, state: Fields): Step[] {
  const input = fieldsOf(state.input);
  const metadata = fieldsOf(state.metadata);
  if (state.status === "error") return refusalSteps(textOf(tool), input, textOf(state.error));
  if (state.status !== "completed") return [];

  switch (tool) {
    case "bash": {
      const outcome = typeof metadata.exit !== "number" ? undefined : metadata.exit === 0 ? "ok" : "failed";
      return commandSteps(textOf(input.command), withoutHookContext(textOf(state.output)), outcome);
    }
    case "edit":
    case "write":
      return editSteps([input]);
    case "apply_patch":
      return editSteps(listOf(metadata.files));
    case "todowrite": {
      const todos = listOf(input.todos).filter(({ status }) => status !== "cancelled");
      return [
        taskListStep(
          todos.map((todo) => ({ subject: textOf(todo.content), done: todo.status === "completed" })),
        ),
      ];
    }
    case "task": {
      const [, result = ""] = textOf(state.output).split("<task_result>");
      const text = result.split("</task_result>")[0]!.trim();
      return text ? [{ kind: "report", text, detail: textOf(input.description) }] : [];
    }
    case "question":
      return listOf(input.questions).flatMap(({ question }, index): Step[] => {
        const chosen: unknown = Array.isArray(metadata.answers) && metadata.answers[index];
        const text = Array.isArray(chosen) ? chosen.map(textOf).join(", ") : "";
        return text ? [{ kind: "prompt", text, detail: textOf(question) }] : [];
      });
    default:
      return [];
  }
}

function editSteps(files: Fields[]): Step[] {
  const paths = files.map((file) => textOf(file.movePath) || textOf(file.filePath));
  return paths.filter(Boolean).map((text) => ({ kind: "edit", text }));
}

function refusalSteps(tool: string, input: Fields, error: string): Step[] {
  if (!REFUSAL.test(error)) return [];
  const steps = tool === "bash" ? commandSteps(textOf(input.command), "", "refused") : [];
  const text = error.split(FEEDBACK)[1]?.trim();
  return text ? [...steps, { kind: "prompt", text, detail: `Allow ${tool}?` }] : steps;
}
