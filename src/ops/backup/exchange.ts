import { write } from "../../store/database";
import { addExportFolder } from "../../store/export-folders";
import type { App } from "../app";
import { type Barred, readBarred } from "./barred";
import type { BackupFolder } from "./folder";
import { type Atlas, readAtlas, saveAtlas } from "./project-keys";

/** What an export and an import both work with. */
export interface Exchange {
  app: App;
  folder: BackupFolder;
  atlas: Atlas;
  barred: Barred;
}

export function openExchange(app: App, folder: BackupFolder): Exchange {
  const atlas = readAtlas(app, folder);
  return { app, folder, atlas, barred: readBarred(app, folder, atlas) };
}

/** Call it before anything is written, so that `forget` knows of the folder whatever happens next. */
export function rememberExchange({ app, folder, atlas }: Exchange): void {
  write(app.db, () => {
    addExportFolder(app.db, "backup", folder.root);
    saveAtlas(app, atlas);
  });
}

/** A line for each file that was passed over. */
export function problemsOf({ folder }: Exchange): string[] {
  return [...folder.problems].map(([path, problem]) => `${path} ${problem}`);
}
