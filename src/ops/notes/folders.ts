/** Finds a project's note folders, and keeps a repository from pointing them at what is not its own. */
import { existsSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";

import type { Agent } from "../../agents/agent";
import { loadAgent } from "../../agents/registry";
import { configFoldersOf } from "../../base/config-folders";
import { foldersUpFrom, isInside, realPath } from "../../base/files";
import { findRepository } from "../../git/repository";
import type { App } from "../app";
import { LEADS_OUTSIDE, type NoteFolder, type Skipped } from "./listing";

export const CONTEXT_FOLDER = join(".context", "memory");

export interface NoteFolders {
  /** The main folder first. */
  folders: NoteFolder[];
  skipped: Skipped[];
  /** The project's auto-memory folders, which `sync` indexes even where `.context/memory` comes first. */
  automatic: string[];
}

/** The one agent that keeps notes by itself. Asking every agent would load them all into a hook. */
export function noteKeeper(): Promise<Agent> {
  return loadAgent("claude-code");
}

export async function findNoteFolders(app: App): Promise<NoteFolders> {
  const { folder: worktree, root } = app.place.repository
    ? app.place
    : { folder: app.project.root, root: app.project.root };
  const skipped: Skipped[] = [];
  // A relative folder lies in the repository, which could have made it a link to anywhere.
  const usersOwn = app.userSettings["notes.folders"]
    .filter((path) => isAbsolute(path) || !isInside(worktree, resolve(worktree, path)))
    .flatMap((path) => realFolder(resolve(worktree, path)) ?? []);
  const allowed = [worktree, root, ...usersOwn];
  const isAllowed = (target: string): boolean => allowed.some((folder) => isInside(folder, target));
  const admit = (path: string, blamed = path): string | undefined => {
    const real = realFolder(path);
    if (real === undefined || isAllowed(real)) return real;
    skipped.push({ path: blamed, reason: LEADS_OUTSIDE });
    return undefined;
  };

  const agent = await noteKeeper();
  const autoNotes = await agent.autoNotes!();
  const autoFolders = configFoldersOf(app.paths, agent).map((configFolder) => {
    const found = autoNotes.folderFor(configFolder, root, app.cwd);
    if (!found) return undefined;
    return found.namedIn
      ? admit(found.path, `${found.path} (named in ${found.namedIn})`)
      : realFolder(found.path);
  });
  const automatic = autoFolders.filter((folder) => folder !== undefined);
  allowed.push(...automatic);

  const here = realFolder(app.cwd) ?? worktree;
  const context = [...foldersUpFrom(here).filter((folder) => isInside(worktree, folder)), worktree, root]
    .map((folder) => join(folder, CONTEXT_FOLDER))
    .find((path) => existsSync(path));
  const main = (context && admit(context)) ?? automatic[0];
  const added = app.settings["notes.folders"].flatMap((path) => admit(resolve(worktree, path)) ?? []);
  const paths = [...new Set(main === undefined ? added : [main, ...added])];
  const folders = paths
    .filter((path) => path === main || !paths.some((other) => other !== path && reaches(other, path)))
    .map((path) => ({
      path,
      loadedBy: path === autoFolders[0] ? agent.name : undefined,
      mayFollow: (target: string) =>
        isAllowed(target) || (!isInside(worktree, path) && mayFollowFrom(path, target)),
    }));
  return { folders, skipped, automatic };
}

/** A link in a repository stays in that repository. One outside any was made by the user. */
export function mayFollowFrom(folder: string, target: string): boolean {
  const repository = findRepository(folder);
  return !repository || isInside(repository.worktree, target);
}

/** Nothing where there is no folder to be reached. */
export function realFolder(path: string): string | undefined {
  return existsSync(path) && statSync(path).isDirectory() ? realPath(path) : undefined;
}

/** Whether listing `outer` covers `inner`. A listing does not enter hidden folders. */
function reaches(outer: string, inner: string): boolean {
  return isInside(outer, inner) && !/[\\/]\./.test(inner.slice(outer.length));
}
