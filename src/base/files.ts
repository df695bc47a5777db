import {
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { dirname, isAbsolute, relative, sep } from "node:path";

import { errorCode } from "./errors";

export const OWNER_ONLY_FILE = 0o600;
export const OWNER_ONLY_FOLDER = 0o700;

/** Gives nothing when there is no such file. A byte-order mark is dropped. */
export function readTextIfPresent(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** A reader sees the old content or the new, never a part, whenever the writer dies. */
export function writeAtomically(path: string, content: string | Uint8Array, mode?: number): void {
  mkdirSync(dirname(path), {
    recursive: true,
    mode: mode === OWNER_ONLY_FILE ? OWNER_ONLY_FOLDER : undefined,
  });
  const draft = `${path}.${process.pid}.tmp`;
  try {
    // A leftover or planted link must not be written through.
    rmSync(draft, { force: true });
    writeFileSync(draft, content, { mode, flag: "wx" });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** The one spelling of a path that exists. On Windows, plain `realpathSync` would keep both `c:\` and `C:\`. */
export function realPath(path: string): string {
  return realpathSync.native(path);
}

/** Whether `path` is `folder` or below it, going by the names alone. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The folder itself, then each one above it. */
export function foldersUpFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** Reads a file that we append to, passing over a line that a crash cut short. */
export function readJsonLines<Entry>(path: string): Entry[] {
  return (readTextIfPresent(path) ?? "").split("\n").flatMap((line) => {
    try {
      return line ? [JSON.parse(line) as Entry] : [];
    } catch {
      return [];
    }
  });
}

/** Differs once the file has been written to. */
export function fileStamp({ size, mtimeMs, ctimeMs }: Stats): string {
  return `${size}:${mtimeMs}:${ctimeMs}`;
}
