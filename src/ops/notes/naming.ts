import { relative, resolve, sep } from "node:path";

import { isInside } from "../../base/files";
import type { Shelf } from "../../base/passage";
import { type Mention, notesMentioning, type StoredNote } from "../../store/notes";
import type { App } from "../app";

export interface NoteNaming extends StoredNote, Mention {
  /** It gives the file's whole path. Otherwise only the end of it, which other files may share. */
  exact: boolean;
}

/** The indexed notes that name a file of the project, the fullest spelling first. `path` is that spelling. */
export function notesNaming(app: App, shelves: readonly Shelf[], file: string): NoteNaming[] {
  const absolute = resolve(app.cwd, file);
  const parts = isInside(app.place.folder, absolute) ? relative(app.place.folder, absolute).split(sep) : [];
  const whole = [absolute.replaceAll(sep, "/"), parts.join("/")];
  const spellings = [...whole, ...parts.map((_, from) => parts.slice(from).join("/"))];
  const found = shelves
    .filter((shelf) => shelf.kind === "notes")
    .flatMap((shelf) => notesMentioning(app.db, shelf.ownerId, spellings));
  return Array.from(Map.groupBy(found, (note) => note.id).values(), ([note]) => ({
    ...note!,
    exact: whole.includes(note!.path),
  }));
}
