/** What shell commands and task lists mean, whichever agent reports them. */
import type { Outcome, Turn } from "../base/turn";

/** A turn before it is given its key, time and branch. */
export type Step = Pick<Turn, "kind" | "text" | "detail" | "outcome" | "follows">;

/** keepsake as the program of a command, or one of the files that it writes. */
const OWN_COMMAND =
  /(?:^|[;&|(\n])[ \t]{0,20}(?:(?:\w{1,60}=\S{0,200}|npx|bunx|env|time|exec|command|nice|sudo|g?timeout \d{1,6}[smh]?|do|then|-y|--yes) {1,4}){0,6}(?:"[^"\n]{0,200}[\\/]|'[^'\n]{0,200}[\\/]|[^\s;&|(]{0,200}[\\/])?keepsake(?:\.exe|@[\w.]{1,20})?["']?(?:\s|$)|\.keepsake[\\/](?:context|history)\.md/;
const MAKES_COMMIT = /\bgit\b[^\n;&|]{0,200}?\s(?:commit|revert|cherry-pick)(?:\s|$)/;
const COMMIT_LINE = /^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.+)$/gm;
const COMMIT_MESSAGE =
  /\bcommit\b[^\n;&|]{0,80}?\s-[a-z]{0,3}m ?(?:"\$\(cat <<-?\s?['"]?\w+['"]?\n\s*(.+)|"([^"\n]+)|'([^'\n]+))/;
const COMMIT_REFUSED = /^(?:FAILED|fatal:|error:|nothing (?:added )?to commit|no changes added)/m;

/** A command and the commits that it made. Nothing for our own commands, whose output is already stored. */
export function commandSteps(command: string, output: string, outcome: Outcome | undefined): Step[] {
  if (!command.trim() || (command.includes("keepsake") && OWN_COMMAND.test(command))) return [];
  const run: Step = { kind: "command", text: command, detail: output || undefined, outcome };
  return MAKES_COMMIT.test(command) ? [run, ...commitSteps(command, output, outcome)] : [run];
}

function commitSteps(command: string, output: string, outcome: Outcome | undefined): Step[] {
  const announced = [...output.matchAll(COMMIT_LINE)];
  if (announced.length > 0)
    return announced.map(([, hash, subject = ""]) => ({ kind: "commit", text: subject, detail: hash }));

  // With --quiet, or behind a wrapper, git's own line is missing.
  if (outcome !== "ok" || COMMIT_REFUSED.test(output) || command.includes("--dry-run")) return [];
  const subject = COMMIT_MESSAGE.exec(command)?.slice(1).find(Boolean);
  return subject ? [{ kind: "commit", text: subject }] : [];
}

export function taskListStep(tasks: readonly { subject: string; done: boolean }[]): Step {
  const lines = tasks.map(({ subject, done }) => `${done ? "[x]" : "[ ]"} ${subject.replaceAll("\n", " ")}`);
  return { kind: "tasks", text: lines.join("\n") };
}
