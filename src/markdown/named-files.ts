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

/** The words of a text that could be a file's name or path, each with its place. */
export function fileWords(text: string): { path: string; start: number; end: number }[] {
  return Array.from(text.matchAll(/[\w\u00c0-\u1fff\u3040-\ud7a3.@~$*{}/\\-]{4,}/g)).flatMap(
    ({ 0: word, index }) => {
      if (!word.includes(".") || word.length > MAX_PATH_CHARS) return [];
      const path = word.replaceAll("\\", "/").replace(/^\*\*(?!\/)|^\.\/|^@(?!\/)|(?:\*\*)?\.?$/g, "");
      const isFile = /[^/]\.[a-z][a-z\d]{0,7}$/.test(path) && !/^\/\/|[$*{}]|\.\.\./.test(path);
      return isFile ? [{ path, start: index, end: index + word.length }] : [];
    },
  );
}

/** The files that a note names: by a path, or by a name between code marks. */
export function namedFiles(note: Note): NamedFile[] {
  const files = new Map<string, NamedFile>();
  for (const [at, line] of (note.body.split("\n") as Redacted[]).entries()) {
    for (const { path, start, end } of fileWords(line)) {
      if (files.has(path) || (!path.includes("/") && (line[start - 1] !== "`" || line[end] === "(")))
        continue;
      const around = (text: string): string =>
        text
          .slice(Math.max(0, start - AROUND_CHARS), end + AROUND_CHARS)
          .trim()
          .toWellFormed();
      files.set(path, { path, line: note.bodyLine + at, text: reshape(line, around) });
    }
  }
  return [...files.values()];
}
