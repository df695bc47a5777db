/** Finds the committed folder and lists it. A repository is a stranger's, so no link in it is followed. */
import { lstatSync } from "node:fs";
import { join, relative, resolve } from "node:path";

import { errorCode, UserError } from "../../base/errors";
import { fileStamp, foldersUpFrom, isInside, realPath } from "../../base/files";
import { LIMITS } from "../../base/limits";
import { loadSettings } from "../../base/settings";
import { counted } from "../../base/wording";
import { markdownNamesIn } from "../memories/folder";
import { locate } from "../projects/locate";

export interface TeamFolder {
  worktree: string;
  path: string;
  /** By name. */
  files: Map<string, { stamp: string; sizeBytes: number }>;
  /** Why it cannot be used. */
  fault?: string;
}

/** Goes by the settings at the top of the worktree, so that it is the same from every subfolder. */
export function lookAtFolder(worktree: string): TeamFolder {
  const path = resolve(worktree, loadSettings(worktree).settings["team.folder"]);
  const folder: TeamFolder = { worktree, path, files: new Map() };
  try {
    const fault = faultOf(folder);
    if (fault) return { ...folder, fault };
    const names = markdownNamesIn(path).filter((name) => !/^readme\./i.test(name));
    if (names.length > LIMITS.notesInFolder)
      return { ...folder, fault: `it has more than ${counted(LIMITS.notesInFolder, "file")}` };
    for (const name of names) {
      const found = lookAtFile(folder, name);
      if (found) folder.files.set(name, found);
    }
    return folder;
  } catch (error) {
    const code = errorCode(error);
    if (!code) throw error;
    return code === "ENOENT" ? folder : { ...folder, fault: `it cannot be read (${code})` };
  }
}

export function lookAtFile(
  { path }: TeamFolder,
  name: string,
): { stamp: string; sizeBytes: number } | undefined {
  const stats = lstatSync(join(path, name), { throwIfNoEntry: false });
  return stats && { stamp: fileStamp(stats), sizeBytes: stats.size };
}

/** As git names it. */
export function pathInRepository({ worktree, path }: TeamFolder, name: string = ""): string {
  return relative(worktree, join(path, name)).replaceAll("\\", "/") || ".";
}

/** For where an export goes, which holds much that is personal. */
export function requireUnshared(path: string): void {
  const { repository, vanished } = locate(path);
  const team = repository && lookAtFolder(repository.worktree);
  if (!team || team.fault || !isInside(team.path, vanished[0] ?? realPath(path))) return;
  throw new UserError("That is in the team's folder, and an export holds what is yours alone.", {
    remedy: "Choose another folder. `keepsake team share` shares the memories that you name.",
  });
}

function faultOf(folder: TeamFolder): string | undefined {
  const { worktree, path } = folder;
  if (path === worktree || !isInside(worktree, path) || /(^|\/)\.git(\/|$)/i.test(pathInRepository(folder)))
    return "team.folder must name a subfolder of the repository";
  const way = foldersUpFrom(path);
  const isBlocked = way
    .slice(0, way.indexOf(worktree))
    .some((step) => lstatSync(step, { throwIfNoEntry: false })?.isDirectory() === false);
  return isBlocked ? "it is a link, or no folder" : undefined;
}
