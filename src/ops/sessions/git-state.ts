import { existsSync } from "node:fs";

import type { Session } from "../../base/turn";
import { counted, oneLine } from "../../base/wording";
import { findRepository, type Head, readHead } from "../../git/repository";
import { askGit } from "../../git/run";

/** How a folder's repository stands now; empty outside git. Only `uncommitted` runs git. */
export function describeGit(session: Session, folder: string, uncommitted = false): string {
  if (!existsSync(folder)) return "The session's folder no longer exists.";
  const repository = findRepository(folder);
  if (!repository) return "";
  const status = uncommitted ? askGit(folder, ["status", "--porcelain", "--ignore-submodules"]) : undefined;
  const changed = status === undefined ? undefined : status.split("\n").length - 1;
  const changes =
    changed === undefined
      ? ""
      : changed === 0
        ? "Nothing uncommitted."
        : `${counted(changed, "path")} uncommitted.`;
  return `${describeHead(session, readHead(repository))} ${changes}`.trim();
}

export function describeHead(session: Session, { branch, commit }: Head): string {
  if (!branch && !commit) return "";
  const moved = session.branch && session.branch !== branch ? ", not the session's branch" : "";
  return `Now on ${branch ? oneLine(branch, 60) : "a detached HEAD"}${commit ? ` at ${commit.slice(0, 7)}` : ""}${moved}.`;
}
