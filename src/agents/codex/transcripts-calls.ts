/** Joins the model's tool calls to their output, for what a transcript has no item for. */
import { type Fields, fieldsOf, listOf, textOf } from "../fields";
import { commandSteps, type Step, taskListStep } from "../steps";
import { commandLine, reportSteps, said, textsOf } from "./transcripts-items";

const MAX_OPEN_CALLS = 16;
const ITEMLESS_TOOLS = new Set<unknown>(["update_plan", "request_user_input"]);
const SHELL_TOOLS = new Set<unknown>(["exec_command", "shell", "shell_command", "write_stdin"]);
const OTHER_TOOLS = new Set<unknown>(["exec", "apply_patch", "wait_agent"]);
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;
const STILL_RUNNING = /^Process running with session ID (\d+)$/m;
const FINAL_ANSWER = /^Message Type: FINAL_ANSWER\n[^]*?\nPayload:\n([^]*)/;
const PATCHED_FILE = /^[AMD] (.+)$/gm;
/** The literal commands in a script, such as `tools.exec_command({ cmd: "ls" })`. */
const SCRIPT_COMMAND = /\bcmd"?: ?("(?:[^"\\\n]|\\.)*")\s*[,}]/g;

interface Call {
  name: unknown;
  input: Fields;
  /** The call's line and, for a command that outlived it, the line of its first output. */
  offsets: number[];
  firstOutput?: string;
}

export class ToolCalls {
  /** By call id, or by process for a command that is still running. */
  private readonly open = new Map<string, Call>();

  take(record: Fields, offsetBytes: number, hasItems: boolean): Step[] {
    if (record.type === "agent_message") return subagentSteps(record);
    const id = textOf(record.call_id);
    if (record.type === "function_call" || record.type === "custom_tool_call") {
      const { name } = record;
      const input = record.type === "function_call" ? jsonFields(record.arguments) : { script: record.input };
      const isRead =
        ITEMLESS_TOOLS.has(name) || (!hasItems && (SHELL_TOOLS.has(name) || OTHER_TOOLS.has(name)));
      if (isRead) this.keep(id, { name, input, offsets: [offsetBytes] });
      return [];
    }
    const call = this.open.get(id);
    if (!call || !textOf(record.type).endsWith("_call_output")) return [];
    this.close(id);
    const output = textsOf(record.output);
    return SHELL_TOOLS.has(call.name) ? this.shellSteps(call, output, offsetBytes) : toolSteps(call, output);
  }

  close(id: unknown): void {
    this.open.delete(textOf(id));
  }

  held(): number[] {
    return [...this.open.values()].flatMap((call) => call.offsets);
  }

  private keep(id: string, call: Call): void {
    this.open.set(id, call);
    if (this.open.size > MAX_OPEN_CALLS) this.close(this.open.keys().next().value);
  }

  /** A slow command reports its end in the output of a later `write_stdin`. */
  private shellSteps(call: Call, output: string, offsetBytes: number): Step[] {
    const { exitCode, process, printed } = parseShellOutput(output);
    if (process) {
      const offsets = [...call.offsets, offsetBytes];
      if (call.name !== "write_stdin")
        this.keep(`process ${process}`, { ...call, offsets, firstOutput: printed });
      return [];
    }
    const processId = `process ${JSON.stringify(call.input.session_id)}`;
    const started = call.name === "write_stdin" ? this.open.get(processId) : call;
    this.close(processId);
    if (!started) return [];
    const unfinished = output.includes("rejected by user") ? "refused" : undefined;
    const outcome = exitCode === undefined ? unfinished : exitCode === 0 ? "ok" : "failed";
    const command = commandLine(started.input.cmd ?? started.input.command);
    return commandSteps(command, (started.firstOutput ?? "") + printed, outcome);
  }
}

function toolSteps({ name, input }: Call, output: string): Step[] {
  switch (name) {
    case "update_plan": {
      const tasks = listOf(input.plan).map(({ step, status }) => ({
        subject: textOf(step),
        done: status === "completed",
      }));
      return [taskListStep(tasks)];
    }
    case "request_user_input":
      return listOf(input.questions).flatMap(({ id, question }) => {
        const { answers } = fieldsOf(fieldsOf(jsonFields(output).answers)[textOf(id)]);
        const answer = Array.isArray(answers) ? answers.map(textOf).join("\n") : "";
        return said("prompt", answer).map((step) => ({ ...step, detail: textOf(question) }));
      });
    case "wait_agent":
      return reportSteps(jsonFields(output).status);
    case "apply_patch": {
      const { printed } = parseShellOutput(output);
      const files = printed.startsWith("Success.") ? [...printed.matchAll(PATCHED_FILE)] : [];
      return files.flatMap(([, path = ""]) => said("edit", path));
    }
    default:
      return scriptSteps(textOf(input.script), output);
  }
}

function subagentSteps({ author, content }: Fields): Step[] {
  const report = FINAL_ANSWER.exec(textsOf(content))?.[1] ?? "";
  return said("report", report).map((step) => ({ ...step, detail: textOf(author) }));
}

/** A script prints what it likes, so how its commands ended is not known. */
function scriptSteps(script: string, output: string): Step[] {
  const commands = [...script.matchAll(SCRIPT_COMMAND)].map(
    ([, literal]) => jsonFields(`{"cmd":${literal}}`).cmd,
  );
  const printed = script.includes("mcp__") ? "" : parseShellOutput(output).printed.trim();
  return commandSteps(commands.map(textOf).join("\n"), printed, undefined);
}

function parseShellOutput(output: string): { printed: string; exitCode?: number; process?: string } {
  const wrapped = output.startsWith('{"output":') ? jsonFields(output) : {};
  const { exit_code: code } = fieldsOf(wrapped.metadata);
  if (typeof code === "number") return { printed: textOf(wrapped.output), exitCode: code };

  const marker = /^Output:\n?/m.exec(output);
  if (!marker) return { printed: output };
  const head = output.slice(0, marker.index);
  const exit = EXIT_CODE.exec(head);
  const printed = output.slice(marker.index + marker[0].length);
  return { printed, exitCode: exit ? Number(exit[1]) : undefined, process: STILL_RUNNING.exec(head)?.[1] };
}

function jsonFields(json: unknown): Fields {
  try {
    return fieldsOf(JSON.parse(textOf(json)));
  } catch {
    return {};
  }
}
