/** Which files a repository's commits touched, and which commits they undid. */
import type { Commit, FileChange, HistoryStep } from "../base/commit";
import { askGit } from "./run";

/** Older history says little about sessions that are still remembered. */
const MAX_COMMITS = 3000;
/** Finding renames compares every added file with every deleted one. */
const RENAME_LIMIT = 400;

/** What lies between two heads, on any branches; with no `from`, the history of `to`. Nothing when git fails. */
export function readHistory(
  worktree: string,
  from: string | undefined,
  to: string,
  timeoutMs: number,
): HistoryStep | undefined {
  const range = from ? ["--left-right", `${from}...${to}`] : [to];
  const options = [
    "-z",
    "--name-status",
    "-M",
    `-l${RENAME_LIMIT}`,
    `-n${MAX_COMMITS}`,
    "--no-ext-diff",
    "--no-textconv",
  ];
  const log = askGit(worktree, ["log", ...options, "--format=%m%H %at%x00%B", ...range, "--"], timeoutMs);
  if (log === undefined) return undefined;
  const step = parseLog(log);
  // A step that was cut short would leave the wrong commits behind.
  return from && step.gained.length + step.lost.length >= MAX_COMMITS ? undefined : step;
}

function parseLog(log: string): HistoryStep {
  const step: HistoryStep = { gained: [], lost: [] };
  const fields = log.split("\0");
  let changes: FileChange[] = [];
  for (let at = 0; at < fields.length - 1;) {
    const field = fields[at++]!.trimStart();
    const next = fields[at++]!;
    const [name = "", seconds] = field.split(" ");
    if (seconds !== undefined) {
      changes = [];
      const hash = name.slice(1);
      if (name.startsWith("<")) step.lost.push(hash);
      else step.gained.push({ hash, atMs: Number(seconds) * 1000, changes, reverts: revertedBy(next) });
    } else if (name.startsWith("R")) {
      const renamedTo = fields[at++]!;
      changes.push({ path: next, removed: true, renamedTo }, { path: renamedTo, removed: false });
    } else {
      changes.push({ path: next, removed: name === "D" });
    }
  }
  return step;
}

function revertedBy(message: string): Commit["reverts"] {
  const hash = /^This reverts commit ([0-9a-f]{7,64})/m.exec(message)?.[1];
  const subject = /^Revert "(.+)"/.exec(message)?.[1];
  return hash || subject ? { hash, subject } : undefined;
}

/** The files in a folder that some commit of HEAD's history deleted. Nothing when git fails. */
export function deletedIn(worktree: string, folder: string, timeoutMs: number): string[] | undefined {
  const options = ["-z", "--name-only", "--full-history", "--no-renames", "--diff-filter=D", "--format="];
  return askGit(worktree, ["--literal-pathspecs", "log", ...options, "HEAD", "--", folder], timeoutMs)?.split(
    "\0",
  );
}
