/** Finds how a session got past a failed command. Only a later run of that command, which passed, counts. */
import type { StoredTurn } from "../base/turn";
import { type ErrorLine, errorLines } from "./error-lines";

const MAX_ADDED_WORDS = 8;

const LOOKS_ONLY =
  /^(?:rtk )?(?:ls|cat|head|tail|grep|rg|find|wc|pwd|echo|which|sleep|sed -n|tree|diff|gh \w+ (?:view|list|diff)|git (?:-C \S+ )?(?:status|diff|log|show|branch|grep|blame))\b/;
const STASHES = /\bgit stash(?! (?:list|show|drop))/;
const FIRST_CD = /^cd \S+ && /;
/** Each makes a command succeed whether or not the job did. */
const HIDES_FAILURE = /\|\||; |\| grep|git stash|--help|--dry-run|--version/g;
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
  // What passes while the work is put aside says nothing of the work.
  let stashed = false;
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
    const piped = turn.text.includes("|") && lines.length > 0;
    const relation = piped || stashed ? undefined : relate(failed.text, turn.text, error);
    if (relation) {
      const untouched = files.size + commands.size === 0;
      return {
        passed: turn,
        reworded: relation === "reworded" || (relation === "moved" && untouched),
        remark,
        ...((relation === "reworded" && failingOtherwise.get(coreOf(turn.text))) || soFar()),
      };
    }
    stashed = /\bgit stash (?:pop|apply)/.test(turn.text) ? false : stashed || STASHES.test(turn.text);
    if (!LOOKS_ONLY.test(coreOf(turn.text))) commands.add(coreOf(turn.text));
  }
  return undefined;
}

/** Whether the cure was only to edit where the error pointed, and the error now points elsewhere. */
export function isLocalMend(way: WayPast, outputThen: string, outputNow: string): boolean {
  if (way.reworded || way.commands.length > 0 || way.files.length === 0) return false;
  const names = way.files.map((path) => path.slice(path.lastIndexOf("/") + 1));
  return names.some((name) => outputThen.includes(name)) && !names.some((name) => outputNow.includes(name));
}

/** A command on one line, without a commit's message or what only steers its output. */
export function wholeOf(command: string): string {
  return command
    .replace(/-m "\$\(cat <<[^]*?\n\s*\)"/, "-m …")
    .replace(/(?:\\\n|\s)+/g, " ")
    .replace(/ 2>&1/g, "")
    .replace(/(?: \| (?:head|tail|cat|tee)\b[^|;&]*)+$/, "")
    .trim();
}

/** The same without its folder, since a shell stays where it last went. */
function coreOf(command: string): string {
  return wholeOf(command).replace(FIRST_CD, "");
}

/** How a passing command stands to the failed one. `moved` is the same but for a `cd` that only one of them has. */
function relate(
  failed: string,
  passed: string,
  error: readonly ErrorLine[],
): "same" | "moved" | "reworded" | undefined {
  const wholes = [wholeOf(failed), wholeOf(passed)] as const;
  if (wholes[0] === wholes[1]) return "same";
  const [before, after] = wholes.every((whole) => FIRST_CD.test(whole))
    ? wholes
    : [coreOf(failed), coreOf(passed)];
  if (before === after) return "moved";
  return isRewording(before, after, error) ? "reworded" : undefined;
}

/** The same job with a flag or a step added, a wrapper dropped, or a word changed that the error names. */
function isRewording(failed: string, passed: string, error: readonly ErrorLine[]): boolean {
  if (passed.match(HIDES_FAILURE)?.some((part) => !failed.includes(part))) return false;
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
