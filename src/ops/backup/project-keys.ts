/** Tells which project here is which in a backup folder. Two that have a key in common are the same. */
import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";

import { isInside } from "../../base/files";
import { expandHome, homeFolder } from "../../base/paths";
import { oneLine } from "../../base/wording";
import { addProjectKeys, allProjectKeys } from "../../store/backup-marks";
import { write } from "../../store/database";
import {
  addProjectFolder,
  allProjects,
  insertProject,
  type KnownProject,
  projectAt,
} from "../../store/projects";
import type { App } from "../app";
import { locate } from "../projects/locate";
import { completeFingerprint } from "../projects/resolve";
import { pathWithin } from "../sessions/prepare-turn";
import { type BackupFolder, filesIn, readJson } from "./folder";
import { digest, ProjectFile } from "./format";

export interface Atlas {
  /** The folder's descriptions, by path. */
  files: Map<string, ProjectFile>;
  /** The store's projects. */
  projects: KnownProject[];
  /** By project id: of this store, of the folder, or forgotten. */
  keys: Map<string, Set<string>>;
}

export function readAtlas(app: App, folder: BackupFolder): Atlas {
  for (const project of allProjects(app.db)) completeFingerprint(app.db, project);
  const atlas: Atlas = { files: new Map(), projects: allProjects(app.db), keys: new Map() };
  for (const { key, projectId } of allProjectKeys(app.db)) addKeys(atlas, projectId, [key]);
  for (const project of atlas.projects) addKeys(atlas, project.id, describeProject(project).keys);
  for (const path of filesIn(folder, "projects", ".json")) {
    const file = readJson(folder, path, ProjectFile);
    if (!file) continue;
    atlas.files.set(path, file);
    addKeys(atlas, file.id, file.keys);
  }
  for (const { id } of atlas.files.values()) {
    const project = projectFor(atlas, id);
    if (!project) continue;
    addKeys(atlas, project.id, keysOf(atlas, id));
    addKeys(atlas, id, keysOf(atlas, project.id));
  }
  return atlas;
}

export function saveAtlas({ db }: App, atlas: Atlas): void {
  write(db, () => {
    for (const { id } of atlas.projects) addProjectKeys(db, id, keysOf(atlas, id));
  });
}

export function keysOf(atlas: Atlas, projectId: string): ReadonlySet<string> {
  return atlas.keys.get(projectId) ?? new Set([idKey(projectId)]);
}

/** The store's project for the id that any machine gave it. */
export function projectFor(atlas: Atlas, projectId: string): KnownProject | undefined {
  return (
    atlas.projects.find(({ id }) => id === projectId) ??
    projectWithKey(atlas, [idKey(projectId)]) ??
    projectWithKey(atlas, [...keysOf(atlas, projectId)])
  );
}

export function projectWithKey(atlas: Atlas, keys: readonly string[]): KnownProject | undefined {
  return atlas.projects.find(({ id }) => keys.some((key) => keysOf(atlas, id).has(key)));
}

export function describedProject(atlas: Atlas, projectId: string): ProjectFile | undefined {
  const known = (file: ProjectFile): number =>
    Number(Boolean(file.rootCommit)) + Number(Boolean(file.remote));
  return [...atlas.files.values()]
    .filter(({ id }) => id === projectId)
    .sort((a, b) => known(b) - known(a))[0];
}

export function describeProject({ id, name, root, rootCommit, remote }: KnownProject): ProjectFile {
  const path = rootCommit ? undefined : portablePath(root);
  const key = digest(rootCommit ? `repository ${rootCommit} ${remote ?? ""}` : `folder ${path}`);
  return { id, name, rootCommit, remote, path, keys: [idKey(id), key] };
}

/**
 * Adds a project that only the folder knows. A repository gets a root where nothing is, because the other
 * machine's path may hold something else here. The first clone that appears takes its place.
 */
export function restoreProject(app: App, atlas: Atlas, file: ProjectFile): KnownProject {
  const { id, rootCommit, remote } = file;
  const name = oneLine(file.name, 100) || "project";
  const folder = file.path && expandHome(file.path);
  const usable = folder && isAbsolute(folder) && !projectAt(app.db, folder) && isOwnPlace(folder);
  const root = usable ? folder : join(app.paths.home, "restored", name.replace(/[^\p{L}\p{N}_-]/gu, "-"));
  const project = write(app.db, () => {
    const made = insertProject(app.db, { id, name, root, rootCommit, remote });
    if (usable) addProjectFolder(app.db, made, root);
    addProjectKeys(app.db, id, keysOf(atlas, id));
    return made;
  });
  atlas.projects.push(project);
  return project;
}

/** Not a part of a repository, or of another project. */
function isOwnPlace(folder: string): boolean {
  return !existsSync(folder) || locate(folder).root === folder;
}

function portablePath(root: string): string {
  return isInside(homeFolder(), root) ? `~/${pathWithin(homeFolder(), root)}` : root;
}

function addKeys(atlas: Atlas, projectId: string, keys: Iterable<string>): void {
  atlas.keys.set(projectId, new Set([...keysOf(atlas, projectId), ...keys]));
}

function idKey(projectId: string): string {
  return digest(`id ${projectId}`);
}
