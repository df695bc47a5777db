/** Finds a repository and its HEAD from git's own files, which costs a hook far less than running git. */
import { statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

import { foldersUpFrom, readTextIfPresent, realPath } from "../base/files";

export interface Repository {
  worktree: string;
  gitFolder: string;
  /** Shared by all of its worktrees. */
  commonFolder: string;
  /** The main worktree. */
  root: string;
  /** Changes when the repository at this path is replaced by another. */
  stamp: string;
}

export interface Head {
  branch?: string;
  commit?: string;
}

export function findRepository(folder: string): Repository | undefined {
  for (const worktree of foldersUpFrom(folder)) {
    const repository = repositoryAt(worktree);
    if (repository) return repository;
  }
  return undefined;
}

export function readHead(repository: Repository): Head {
  const head = readTextIfPresent(join(repository.gitFolder, "HEAD"))?.trim();
  if (!head?.startsWith("ref: refs/heads/")) return { commit: head };
  const ref = head.slice("ref: ".length);
  // With the reftable format, HEAD names this placeholder and only git can tell.
  if (ref === "refs/heads/.invalid") return {};
  const commit = readTextIfPresent(join(repository.commonFolder, ref))?.trim() ?? packedRef(repository, ref);
  return { branch: ref.slice("refs/heads/".length), commit };
}

function repositoryAt(worktree: string): Repository | undefined {
  const marker = join(worktree, ".git");
  try {
    const stats = statSync(marker, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (stats.isDirectory()) {
      return { worktree, gitFolder: marker, commonFolder: marker, root: worktree, stamp: stampOf(stats) };
    }
    const gitFolder = resolve(worktree, readTextIfPresent(marker)!.replace("gitdir:", "").trim());
    const shared = readTextIfPresent(join(gitFolder, "commondir"))?.trim();
    const commonFolder = realPath(resolve(gitFolder, shared ?? "."));
    const mainWorktree = basename(commonFolder) === ".git" ? dirname(commonFolder) : commonFolder;
    const root = shared === undefined ? worktree : mainWorktree;
    return { worktree, gitFolder, commonFolder, root, stamp: stampOf(statSync(commonFolder)) };
  } catch {
    // An unreadable folder, or a worktree whose repository is gone.
    return undefined;
  }
}

function stampOf(stats: { ino: number; birthtimeMs: number }): string {
  return `${stats.ino}:${stats.birthtimeMs}`;
}

function packedRef(repository: Repository, ref: string): string | undefined {
  const packed = readTextIfPresent(join(repository.commonFolder, "packed-refs")) ?? "";
  const end = packed.indexOf(` ${ref}\n`);
  return end < 0 ? undefined : packed.slice(packed.lastIndexOf("\n", end) + 1, end);
}
