/** Keeps the index in step with the files. While none has changed, it reads no note and loads no parser. */
import type { Shelf } from "../../base/passage";
import { folderAt } from "../../store/notes";
import type { App } from "../app";
import { activeHold } from "../privacy/holds";
import { findNoteFolders } from "./folders";
import { listNotes, type NoteFolder, type Skipped, stampOf } from "./listing";
import { rulesStamp } from "./rules";

export interface RefreshedNotes {
  shelves: Shelf[];
  /** Notes that were indexed or dropped. Their passages have no vectors yet. */
  changed: number;
  skipped: Skipped[];
}

/** Indexes the current project's changed notes, newest first. */
export async function refreshNotes(app: App): Promise<RefreshedNotes> {
  const { folders, skipped } = await findNoteFolders(app);
  const refreshed = await refreshFolders(app, folders, () => mayStoreNotes(app));
  return { ...refreshed, skipped: [...skipped, ...refreshed.skipped] };
}

/** The current project's shelves as they stand. */
export async function noteShelves(app: App): Promise<Shelf[]> {
  return shelvesOf(app, (await findNoteFolders(app)).folders);
}

/** A pause is about what is said, and leaves the user's files in reach. */
export function mayStoreNotes(app: App): boolean {
  return app.mode === "on" && activeHold(app)?.reason !== "exclude";
}

export async function refreshFolders(
  app: App,
  folders: readonly NoteFolder[],
  mayStore: () => boolean,
): Promise<RefreshedNotes> {
  const rules = rulesStamp(app.settings);
  const listings = folders.map(listNotes);
  const stale = listings.filter(
    (listing) => folderAt(app.db, listing.folder.path)?.stamp !== stampOf(listing, rules),
  );
  let changed = 0;
  for (const listing of stale.length > 0 && mayStore() ? stale : []) {
    const { indexFolder } = await import("./index-folder");
    changed += indexFolder(app, listing);
  }
  return {
    shelves: shelvesOf(app, folders),
    changed,
    skipped: listings.flatMap(({ skipped }) => skipped),
  };
}

function shelvesOf(app: App, folders: readonly NoteFolder[]): Shelf[] {
  return folders.flatMap(({ path }): Shelf[] => {
    const stored = folderAt(app.db, path);
    return stored ? [{ kind: "notes", ownerId: stored.id }] : [];
  });
}
