/** Reads the Markdown files at the top of a folder as memories. */
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

import { UserError } from "../../base/errors";
import { LIMITS, sizeName } from "../../base/limits";
import { type MemoryFile, parseMemoryFile } from "../../markdown/memory-file";

export interface SavedMemory {
  /** The file's name, or what else names it in a message. */
  name: string;
  file: MemoryFile;
  modifiedAtMs: number;
}

/** In name order. trivia saves a title without ASCII letters as `.md`; macOS leaves `._` files on other disks. */
export function markdownNamesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(
      (entry) => !entry.isDirectory() && /\.(md|markdown)$/i.test(entry.name) && !entry.name.startsWith("._"),
    )
    .map((entry) => entry.name)
    .sort();
}

function readMemoryFile(path: string): SavedMemory & { text: string } {
  const text = readSavedText(path, LIMITS.noteBytes);
  const name = basename(path);
  return { name, text, file: parseMemoryFile(name, text), modifiedAtMs: Math.floor(lstatSync(path).mtimeMs) };
}

/** Gives the files that can be read, and a line with the cause for each of the others. */
export function readMemoryFolder(
  folder: string,
  names: readonly string[] = markdownNamesIn(folder),
): { saved: (SavedMemory & { text: string })[]; broken: string[] } {
  const broken: string[] = [];
  const saved = names.flatMap((name) => {
    try {
      return [readMemoryFile(join(folder, name))];
    } catch (error) {
      broken.push(`${name}: ${(error as Error).message}`);
      return [];
    }
  });
  return { saved, broken };
}

/** A link is refused, because one in a cloned repository could lead to any file of the user's. */
export function readSavedText(path: string, limitBytes: number): string {
  const refusal = (cause: string): UserError => new UserError(cause, { remedy: `Mend or move ${path}.` });
  const stats = lstatSync(path);
  if (!stats.isFile()) throw refusal("it is a link, or no plain file");
  if (stats.size > limitBytes) throw refusal(`it is larger than ${sizeName(limitBytes)}`);
  const bytes = readFileSync(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw refusal("it is not saved as UTF-8");
  }
}
