import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";

import { foldersUpFrom, realPath } from "../../base/files";
import { homeFolder } from "../../base/paths";
import { findNearest, SETTINGS_FILE } from "../../base/settings";
import { findRepository, type Repository } from "../../git/repository";

/** Where a working folder lies, with links resolved. */
export interface Place {
  /** Its worktree; outside git, the nearest folder with a settings file, else the folder itself. */
  folder: string;
  /** What all worktrees of one repository share; outside git, `folder`. */
  root: string;
  repository?: Repository;
  /** The folder, and those above it, that no longer exist. */
  vanished: string[];
}

export function locate(cwd: string): Place {
  const chain = foldersUpFrom(resolve(cwd));
  const existing = chain.find((folder) => existsSync(folder)) ?? chain.at(-1)!;
  const real = existsSync(existing) ? realPath(existing) : existing;
  const vanished = chain
    .slice(0, chain.indexOf(existing))
    .map((path) => join(real, relative(existing, path)));

  const repository = findRepository(real);
  if (repository && (repository.worktree === real || !isHome(repository.worktree)))
    return { folder: repository.worktree, root: repository.root, repository, vanished };
  const settingsFile = findNearest(SETTINGS_FILE, real);
  const folder = settingsFile ? dirname(settingsFile) : (vanished[0] ?? real);
  return { folder, root: folder, vanished };
}

/** A repository of dotfiles must not join every folder under it into one project. */
function isHome(folder: string): boolean {
  const home = homeFolder();
  return existsSync(home) && realPath(home) === folder;
}
