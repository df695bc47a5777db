/** What the commands, task lists and last turns show of a session's state. A reply's claims are no evidence. */
import type { StoredTurn } from "../base/turn";
import { oneLine } from "../base/wording";
import type { Line } from "./brief";
import { editedFiles } from "./exchanges";
import { quote, titleOf } from "./goal";
import { fileName, listNames } from "./names";

const MAX_TASKS = 6;
const MAX_FAILURES = 2;
const CHECK =
  /^(?:\w+=\S+ )*(?:(?:rtk|npx|bunx|uv run|poetry run|bundle exec|python3? -m|timeout \d+|time) )*(?:(?:npm|pnpm|yarn|bun|deno|mise|just|make|cargo|go|dotnet|swift|mix|mvn|\.\/gradlew|gradle)(?: run)? (?:test|lint|build|check|typecheck|vet|clippy|verify)[\w:-]*|pytest|unittest|jest|vitest|tsc|eslint|ruff|mypy|pyright|rspec|phpunit|ctest|golangci-lint)(?= |$)/;
/** A runner's own verdict. Passing tests log errors too, so a line that only says "error" is none. */
const FAILURE =
  /^(?:-+ )?FAIL(?:ED)?\b|^\s?\(fail\)|^\s*[1-9]\d* fail|\b[1-9]\d* failed\b|^Found [1-9]\d* errors?|\berror(?: TS\d|\[E\d)|^not ok /m;
const ERROR_WORD = /error|fail|panic|exception|cannot|undefined/i;

interface Run {
  turn: StoredTurn;
  command: string;
  /** The runner and its task, without arguments. */
  runner: string;
  failed: boolean;
}

export function stateLines(turns: readonly StoredTurn[]): Line[] {
  return [...endingLines(turns), ...checkLines(turns), ...commitStateLines(turns)];
}

function endingLines(turns: readonly StoredTurn[]): Line[] {
  const last = turns.findLast(
    (turn) => turn.kind !== "summary" && turn.kind !== "task" && turn.kind !== "tasks",
  );
  if (!last || last.kind === "reply") return [];
  const line = (text: string): Line[] => [{ text, turnId: last.id }];
  if (last.kind === "prompt") return line(`No reply was recorded to ${quote(last.text, 120)}`);

  const said = turns.findLast(
    (turn) => turn.kind === "reply" || turn.kind === "plan" || turn.kind === "prompt",
  );
  if (said?.kind === "plan" && (said === last || said.outcome !== "ok"))
    return line(`It ended on a plan, and no work on it was seen. ${titleOf(said.text)}`.trim());
  const asked = turns.findLast((turn) => turn.kind === "prompt" && !turn.detail);
  const ending = last.kind === "interrupt" ? "The user interrupted the work" : "The record ends mid-work";
  const how = asked ? `${ending} on ${quote(asked.text, 70)}` : ending;
  return line(
    said?.kind === "reply" ? `${how}, after: ${oneLine(said.text.replaceAll("`", ""), 200)}` : `${how}.`,
  );
}

function runsOf(turn: StoredTurn): Run[] {
  if (turn.kind !== "command" || (turn.outcome !== "ok" && turn.outcome !== "failed")) return [];
  // A pipe hides the exit code.
  const failed = turn.outcome === "failed" || (turn.text.includes("|") && FAILURE.test(turn.detail ?? ""));
  const [firstLine = ""] = turn.text.slice(0, 400).split("\n", 1);
  const checks = firstLine.split(/&&|;/).flatMap((part) => {
    const command = part.replace(/ 2>&1.*| \|.*/, "").trim();
    const runner = CHECK.exec(command)?.[0];
    return runner
      ? [
          {
            turn,
            command,
            runner: runner
              .split(" ")
              .slice(-2)
              .join(" ")
              .replace(/^run |:fix$/g, ""),
            failed,
          },
        ]
      : [];
  });
  // Nothing tells which part of a chain failed.
  const last = checks.at(-1);
  return failed && last ? [{ ...last, command: checks.map(({ command }) => command).join(" && ") }] : checks;
}

function checkLines(turns: readonly StoredTurn[]): Line[] {
  const runs = turns.flatMap(runsOf);
  const latest = [...new Map(runs.map((run) => [run.runner, run])).values()].sort(
    (a, b) => b.turn.id - a.turn.id,
  );
  const [last] = latest;
  if (!last) return [];

  const lastPass = latest.find((run) => !run.failed);
  const editedAfter = (run: Run): string[] =>
    editedFiles(turns.filter((turn) => turn.id > run.turn.id)).map(fileName);
  // A failure that was followed by edits and another passing check has most likely been mended.
  const failures = latest.filter(
    (run) => run.failed && !(lastPass && lastPass.turn.id > run.turn.id && editedAfter(run).length > 0),
  );
  const lines = failures.slice(0, MAX_FAILURES).map(({ turn, command }) => {
    const output = (turn.detail ?? "").split("\n").filter((line) => !line.startsWith("Exit code"));
    const error =
      output.find((line) => FAILURE.test(line)) ??
      output.find((line) => ERROR_WORD.test(line) && !line.startsWith("$"));
    return {
      text: `Failed when last run: ${oneLine(command, 70)}${error ? ` (${oneLine(error, 130)})` : ""}`,
      turnId: turn.id,
    };
  });
  const since = editedAfter(last);
  const edits = since.length > 0 ? `Edited since the last check: ${listNames(since, 70)}.` : "";
  const text =
    `${last.failed ? "" : `The last check passed (${oneLine(last.command, 60)}).`} ${edits}`.trim();
  return text ? [...lines, { text, turnId: last.turn.id }] : lines;
}

function commitStateLines(turns: readonly StoredTurn[]): Line[] {
  const commit = turns.findLast((turn) => turn.kind === "commit");
  const edit = turns.findLast((turn) => turn.kind === "edit");
  if (!commit) return edit ? [{ text: "No commit seen.", turnId: edit.id }] : [];
  const at = turns.indexOf(commit);
  // The command that made the commit comes just before it, and may have pushed it too.
  const after = turns.slice(Math.max(0, at - 1));
  const pushed = after.some(
    (turn) => turn.kind === "command" && turn.outcome === "ok" && /\bgit push\b/.test(turn.text),
  );
  const since = editedFiles(turns.slice(at)).map(fileName);
  const edits = since.length > 0 ? ` Edited after it: ${listNames(since, 70)}.` : "";
  return [
    {
      text: `${pushed ? "The last commit was pushed." : "No push of the last commit seen."}${edits}`,
      turnId: commit.id,
    },
  ];
}

export function openTaskLines(turns: readonly StoredTurn[]): Line[] {
  const tasks = new Map<string, { subject: string; turnId: number; open: boolean }>();
  for (const { kind, text, detail = "", outcome, id } of turns) {
    if (kind === "task")
      tasks.set(detail, {
        subject: text || (tasks.get(detail)?.subject ?? ""),
        turnId: id,
        open: outcome === "open",
      });
    if (kind !== "tasks") continue;
    tasks.clear();
    for (const line of text.split("\n"))
      tasks.set(line, { subject: line.slice(4), turnId: id, open: line.startsWith("[ ]") });
  }
  const open = [...tasks.values()].filter((task) => task.open && task.subject);
  const lines = open
    .slice(0, MAX_TASKS)
    .map(({ subject, turnId }) => ({ text: `Task left open: ${oneLine(subject, 100)}`, turnId }));
  const rest = open[MAX_TASKS];
  return rest ? [...lines, { text: `${open.length - MAX_TASKS} more open`, turnId: rest.turnId }] : lines;
}
