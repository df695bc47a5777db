/** Finds how a session got past a failed command. Only a later run of that command, which passed, counts. */
import type { StoredTurn } from "../base/turn";
import { type ErrorLine, errorLines } from "./error-lines";

const MAX_ADDED_WORDS = 8;

const LOOKS_ONLY =
  /^(?:rtk )?(?:ls|cat|head|tail|grep|rg|find|wc|pwd|echo|which|sleep|sed -n|tree|diff|gh \w+ (?:view|list|diff)|git (?:-C \S+ )?(?:status|diff|log|show|branch|grep|blame))\b/;
const CHECKS = /test|spec|lint|check|build|vet/;
/** A pipe hides the exit code. */
const STILL_FAILS = /^FAIL|\b[1-9]\d* (?:fail|errors?\b)/m;

interface Steps {
  files: string[];
  commands: string[];
}

export interface WayPast extends Steps {
  passed: StoredTurn;
  /** Whether `passed` is another form of the command. */
  reworded: boolean;
  /** What the agent said first on seeing the error. */
  remark?: string;
}

/** `later` holds the session's turns after the failure. */
export function findWayPast(
  failed: StoredTurn,
  error: readonly ErrorLine[],
  later: readonly StoredTurn[],
): WayPast | undefined {
  const files = new Set<string>();
  const commands = new Set<string>();
  let remark: string | undefined;
  const soFar = (): Steps => ({ files: [...files], commands: [...commands] });
  // What a new form of the command needs after it has shed this error is another error's cure.
  const failingOtherwise = new Map<string, Steps>();
  for (const turn of later) {
    if (turn.rewound) continue;
    if (turn.kind === "edit") files.add(turn.text);
    if (turn.kind === "reply" && turn === later[0]) remark = turn.text;
    if (turn.kind !== "command" || (turn.outcome !== "ok" && turn.outcome !== "failed")) continue;
    const lines = errorLines(turn.detail ?? "");
    // Then what was done so far did not help.
    if (lines.some(({ shape }) => shape === error[0]?.shape)) {
      if (turn.outcome === "failed") return undefined;
      continue;
    }
    if (turn.outcome === "failed" || STILL_FAILS.test(turn.detail ?? "")) {
      if (!failingOtherwise.has(coreOf(turn.text))) failingOtherwise.set(coreOf(turn.text), soFar());
      continue;
    }
    const reworded = coreOf(turn.text) !== coreOf(failed.text);
    const piped = turn.text.includes("|") && lines.length > 0;
    if (!piped && (!reworded || isRewording(coreOf(failed.text), coreOf(turn.text), error)))
      return {
        passed: turn,
        reworded,
        remark,
        ...((reworded && failingOtherwise.get(coreOf(turn.text))) || soFar()),
      };
    if (!LOOKS_ONLY.test(coreOf(turn.text))) commands.add(coreOf(turn.text));
  }
  return undefined;
}

/** A command's first line, without what only steers its output. */
export function coreOf(command: string): string {
  return command
    .trim()
    .split("\n", 1)[0]!
    .replace(/^cd \S+ && /, "")
    .replace(/ 2>&1| \| .*/g, "")
    .trim();
}

/** The same job with a flag or a step added, a wrapper dropped, or a word changed that the error names. */
function isRewording(failed: string, passed: string, error: readonly ErrorLine[]): boolean {
  if (/\|\||--help|--dry-run|--version/.test(passed)) return false;
  const [before, after] = [failed, passed].map((command) => command.replace(/["'\\]/g, "").split(/\s+/)) as [
    string[],
    string[],
  ];
  const dropped = before.filter((word) => !after.includes(word));
  const added = after.filter((word) => !before.includes(word));
  if (added.length > MAX_ADDED_WORDS || dropped.length * 2 > before.length) return false;

  const firstKept = after.findIndex((word) => before.includes(word));
  const narrows = (word: string): boolean =>
    after.indexOf(word) > firstKept &&
    (!word.startsWith("-") || /^--?(?:run|k|t|filter|grep|only)\b/.test(word));
  if (dropped.length === 0) return !(CHECKS.test(failed) && added.some(narrows));
  if (added.length === 0 && dropped.length === 1 && dropped[0] === before[0]) return true;
  const named = new Set(error.flatMap(({ text }) => text.split(/[\s'"`:,()]+/)));
  return (
    dropped.length <= 2 &&
    added.length <= dropped.length + 1 &&
    named.has(dropped[0]!) &&
    !CHECKS.test(dropped[0]!)
  );
}
