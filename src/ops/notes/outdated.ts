import { statSync } from "node:fs";
import { join } from "node:path";

import { errorCode } from "../../base/errors";
import { fileStamp } from "../../base/files";
import type { Passage } from "../../base/passage";
import { noteById, noteStamp } from "../../store/notes";
import type { App } from "../app";

/** Whether this is a passage of a note that was edited or deleted since it was indexed. It looks at one file. */
export function isOutdated({ db }: App, { shelf, sourceId }: Passage): boolean {
  if (shelf.kind !== "notes") return false;
  const note = noteById(db, sourceId);
  if (!note) return true;
  try {
    return !noteStamp(db, sourceId)?.endsWith(`:${fileStamp(statSync(join(note.folder, note.name)))}`);
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return true;
  }
}
