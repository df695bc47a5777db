import { readFileSync } from "node:fs";

import type { Redact } from "../../base/redacted";
import { type Note, parseNote } from "../../markdown/note";
import { type NoteFile, type Skipped, whyUnreadable } from "./listing";

export interface LoadedNote extends Note {
  file: NoteFile;
  /** The file as it is, which may be measured but never stored or shown. */
  unmasked: string;
}

/** A file that cannot be read is added to `skipped`. */
export function loadNotes(files: readonly NoteFile[], redact: Redact, skipped: Skipped[]): LoadedNote[] {
  const decoder = new TextDecoder();
  return files.flatMap((file) => {
    let unmasked: string;
    try {
      unmasked = decoder.decode(readFileSync(file.path));
    } catch (error) {
      skipped.push({ path: file.path, reason: whyUnreadable(error) });
      return [];
    }
    if (isBinary(unmasked)) {
      skipped.push({ path: file.path, reason: "it is not UTF-8 text; save it as UTF-8" });
      return [];
    }
    return [{ ...parseNote(file.name, unmasked, redact), file, unmasked }];
  });
}

/** A stray NUL is passed over. UTF-16 has one for most letters, and its byte-order mark is not UTF-8. */
function isBinary(text: string): boolean {
  return text.startsWith("\uFFFD\uFFFD") || text.slice(0, 1000).split("\0").length > 5;
}
