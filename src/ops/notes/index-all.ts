import { existsSync } from "node:fs";
import { join } from "node:path";

import { configFoldersOf } from "../../base/config-folders";
import { UserError } from "../../base/errors";
import { isInside } from "../../base/files";
import type { Project } from "../../base/project";
import { createRedactor } from "../../redact/redact";
import { write } from "../../store/database";
import { sessionsIn } from "../../store/erasure";
import { addTombstones, readLedger } from "../../store/ledger";
import { clearMaps } from "../../store/note-maps";
import { allNoteFolders, deleteFolder, folderAt } from "../../store/notes";
import { activeFolders } from "../../store/open-transcripts";
import { allProjects, projectFolders } from "../../store/projects";
import { type App, appAt } from "../app";
import { hashOfFolder } from "../privacy/holds";
import { resolveProject } from "../projects/resolve";
import { CONTEXT_FOLDER, findNoteFolders, mayFollowFrom, noteKeeper, realFolder } from "./folders";
import type { NoteFolder, Skipped } from "./listing";
import { mayStoreNotes, refreshFolders } from "./refresh";
import { rulesStamp } from "./rules";

export interface IndexedNotes {
  /** Notes that were indexed or dropped. */
  changed: number;
  skipped: Skipped[];
}

/** Indexes the notes of every known project under its own settings, then every other auto-memory folder. */
export async function indexAllNotes(app: App): Promise<IndexedNotes> {
  const result: IndexedNotes = { changed: 0, skipped: [] };
  if (app.mode !== "on") return result;
  const visited = new Set<string>();
  const index = async (view: App, folders: readonly NoteFolder[]): Promise<void> => {
    const fresh = folders.filter(({ path }) => !visited.has(path));
    for (const { path } of fresh) visited.add(path);
    const { changed, skipped } = await refreshFolders(view, fresh, () => true);
    result.changed += changed;
    result.skipped.push(...skipped);
  };

  dropOutdated(app);
  const { holds, tombstones } = readLedger(app.paths);
  const excludedRoots = [
    ...app.userSettings["privacy.exclude"].map((folder) => realFolder(folder) ?? folder),
    ...holds.flatMap((hold) =>
      hold.project && hold.reason === "exclude" && hold.toMs === undefined ? [hold.project.root] : [],
    ),
  ];
  // Run in a project that is new to the store, `sync` still means its notes.
  const notesHere = realFolder(join(app.place.folder, CONTEXT_FOLDER));
  if (notesHere && !tombstones.has(hashOfFolder(notesHere))) resolveProject(app.db, app.place);
  const active = activeFolders(app.db);
  for (const project of allProjects(app.db)) {
    const view = viewOf(app, project, project.root);
    if (!view || !mayStoreNotes(view)) excludedRoots.push(project.root, ...projectFolders(app.db, project));
    else if (existsSync(project.root)) {
      const { folders, skipped } = await findNoteFolders(view);
      result.skipped.push(...skipped);
      await index(view, folders);
    }
    // A worktree has its own copy of the repository's notes.
    for (const { folder, projectRowId } of active) {
      if (projectRowId !== project.rowId || folder === project.root || !existsSync(folder)) continue;
      const there = viewOf(app, project, folder);
      if (there && mayStoreNotes(there)) await index(there, (await findNoteFolders(there)).folders);
    }
  }

  const redact = createRedactor(app.userSettings["privacy.patterns"]);
  const anywhere: App = Object.create(app, {
    settings: { value: app.userSettings },
    redact: { value: redact },
  });
  const agent = await noteKeeper();
  const autoNotes = await agent.autoNotes!();
  const others = configFoldersOf(app.paths, agent)
    .flatMap((configFolder) => autoNotes.all(configFolder, excludedRoots))
    .flatMap((folder) => realFolder(folder) ?? [])
    .filter(
      (path) => !tombstones.has(hashOfFolder(path)) && !excludedRoots.some((root) => isInside(root, path)),
    );
  for (const path of others)
    await index(anywhere, [{ path, mayFollow: (target) => mayFollowFrom(path, target) }]);
  return result;
}

/** Takes the current project's notes out of the index until it is worked in again. Gives their folders. */
export async function dropNotes(app: App): Promise<string[]> {
  const worktrees = new Set(sessionsIn(app.db, app.project.rowId).map(({ folder }) => folder));
  const views = [...worktrees].flatMap(
    (folder) => (existsSync(folder) && viewOf(app, app.project, folder)) || [],
  );
  const found = await Promise.all([app, ...views].map(findNoteFolders));
  const folders = [
    ...new Set(found.flatMap((one) => [...one.folders.map(({ path }) => path), ...one.automatic])),
  ];
  addTombstones(app.paths, folders.map(hashOfFolder));
  write(app.db, () => {
    for (const path of folders) {
      const stored = folderAt(app.db, path);
      if (stored) deleteFolder(app.db, stored.id);
    }
    clearMaps(app.db);
  });
  return folders;
}

/** Folders that are gone, and those masked under other rules, which may belong to no project that we know. */
function dropOutdated(app: App): void {
  const rules = rulesStamp(app.userSettings);
  for (const folder of allNoteFolders(app.db)) {
    if (folder.rules !== rules || !existsSync(folder.path))
      write(app.db, () => deleteFolder(app.db, folder.id));
  }
}

/** Nothing where the project's settings cannot be read, as they may have asked for more privacy. */
function viewOf(app: App, project: Project, folder: string): App | undefined {
  try {
    return appAt(app, folder, project);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
