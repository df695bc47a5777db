import { type Redacted, reshape } from "../base/redacted";
import type { Note } from "./note";

export interface NamedFile {
  path: string;
  /** The first line that names it, and that line's words around the name. */
  line: number;
  text: Redacted;
}

const MAX_PATH_CHARS = 300;
const AROUND_CHARS = 150;

/** Words that read as a file: a path with an extension, or a file name between code marks. */
export function namedFiles(note: Note): NamedFile[] {
  const files = new Map<string, NamedFile>();
  for (const [at, line] of (note.body.split("\n") as Redacted[]).entries()) {
    for (const { 0: word, index } of line.matchAll(/[\w\u00c0-\u1fff\u3040-\ud7a3.@~$*{}/\\-]{4,}/g)) {
      if (!word.includes(".") || word.length > MAX_PATH_CHARS) continue;
      const path = word.replaceAll("\\", "/").replace(/^\*\*(?!\/)|^\.\/|(?:\*\*)?\.?$/g, "");
      if (files.has(path) || !/[^/]\.[a-z][a-z\d]{0,7}$/.test(path) || /^\/\/|[$*{}]|\.\.\./.test(path))
        continue;
      if (!path.includes("/") && (line[index - 1] !== "`" || line[index + word.length] === "(")) continue;
      const around = (text: string): string =>
        text
          .slice(Math.max(0, index - AROUND_CHARS), index + word.length + AROUND_CHARS)
          .trim()
          .toWellFormed();
      files.set(path, { path, line: note.bodyLine + at, text: reshape(line, around) });
    }
  }
  return [...files.values()];
}
