import type { Indexable } from "../../base/passage";
import { namedFiles } from "../../markdown/named-files";
import { searchableTexts } from "../../markdown/searchable";
import { write } from "../../store/database";
import { deleteNote, folderAt, insertFolder, noteStamps, saveNote, stampFolder } from "../../store/notes";
import { indexTexts } from "../../store/passages";
import type { App } from "../app";
import { type Listing, type NoteFile, stampOf } from "./listing";
import { loadNotes } from "./load";
import { rulesStamp } from "./rules";

/** Keeps each transaction short, because hooks wait behind it. */
const BATCH_BYTES = 256 * 1024;

/** Gives how many notes were indexed or dropped. */
export function indexFolder(app: App, listing: Listing): number {
  const { db } = app;
  const { path } = listing.folder;
  const rules = rulesStamp(app.settings);
  const userRules = rulesStamp(app.userSettings);
  const stampFor = (file: NoteFile): string => `${rules}:${file.stamp}`;
  const byName = new Map(listing.files.map((file) => [file.name, file]));

  const { folderId, current, gone } = write(db, () => {
    const folderId = folderAt(db, path)?.id ?? insertFolder(db, path, userRules);
    const stored = noteStamps(db, folderId);
    const gone = stored.filter(({ name }) => !byName.has(name));
    for (const { id } of gone) deleteNote(db, id);
    stampFolder(db, folderId, undefined, userRules);
    return { folderId, gone, current: new Map(stored.map(({ name, stamp }) => [name, stamp])) };
  });
  const stale = listing.files
    .filter((file) => current.get(file.name) !== stampFor(file))
    .sort((a, b) => b.modifiedAtMs - a.modifiedAtMs);

  for (const batch of inBatches(stale)) {
    const notes = new Map(loadNotes(batch, app.redact, listing.skipped).map((note) => [note.name, note]));
    write(db, () => {
      const texts = batch.flatMap((file): Indexable[] => {
        // An unreadable file is stored empty, so that what it once said is no longer found.
        const note = notes.get(file.name);
        const { name, modifiedAtMs } = file;
        const record = {
          folderId,
          name,
          modifiedAtMs,
          stamp: stampFor(file),
          title: note?.title,
          description: note?.description,
        };
        const sourceId = saveNote(db, record, note ? namedFiles(note) : []);
        const source = { shelf: { kind: "notes", ownerId: folderId }, sourceId, atMs: modifiedAtMs } as const;
        return note ? searchableTexts(note, app.redact).map((text) => ({ ...source, ...text })) : [];
      });
      indexTexts(db, texts);
    });
  }
  write(db, () => stampFolder(db, folderId, stampOf(listing, rules), userRules));
  return gone.length + stale.length;
}

function inBatches(files: readonly NoteFile[]): NoteFile[][] {
  let bytes = 0;
  return [...Map.groupBy(files, (file) => Math.floor((bytes += file.sizeBytes) / BATCH_BYTES)).values()];
}
