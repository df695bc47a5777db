/** A path is a way round the wall, so the model's `import` and `export` stay out of other projects' folders. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";

import { foldersUpFrom, isInside, realPath } from "../../base/files";
import { expandHome } from "../../base/paths";
import { folderAt } from "../../store/notes";
import { projectAt } from "../../store/projects";
import type { App } from "../app";
import { findNoteFolders, realFolder } from "../notes/folders";
import { closedToModel, mayCross } from "./reach";

export async function requireOwnSide(app: App, typed: string): Promise<void> {
  if (mayCross(app, "model")) return;
  const { rowId } = app.project;
  const ownNotes = (await findNoteFolders(app)).folders.map(({ path }) => path);
  const path = resolve(app.cwd, expandHome(typed));
  const real = existsSync(path) ? realPath(path) : foldersUpFrom(path).map(realFolder).find(Boolean)!;
  for (const folder of foldersUpFrom(real)) {
    // What lies above this project too, such as the home folder, is nobody's in particular.
    if (ownNotes.includes(folder) || isInside(folder, app.place.folder)) return;
    const project = projectAt(app.db, folder);
    if (project?.rowId === rowId) return;
    if (project || folderAt(app.db, folder)) throw closedToModel(path);
  }
}
