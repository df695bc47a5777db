/** Native code cannot read files inside the binary, so each is copied to disk when it is first needed. */
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { errorCode } from "./errors";
import type { Paths } from "./paths";

/** The name of the embedded folder. It holds a hash of the contents, so no two builds mix their files. */
declare const KEEPSAKE_PARTS: string | undefined;

export const PARTS_PREFIX = "parts-";

/** The embedded files are grouped by what needs them together. */
export type Part = "sqlite" | "sqlite-vec" | "onnxruntime" | "model" | "terms";

const LIBRARY_EXTENSION =
  process.platform === "win32" ? "dll" : process.platform === "darwin" ? "dylib" : "so";

export function sqliteVecPath(paths: Paths): string {
  return join(unpack(paths, "sqlite-vec"), `vec0.${LIBRARY_EXTENSION}`);
}

/** Apple's SQLite loads no extension. On macOS, give this to `Database.setCustomSQLite` before the first open. */
export function sqliteLibraryPath(paths: Paths): string {
  return join(unpack(paths, "sqlite"), "libsqlite3.dylib");
}

/** Where a part is inside the binary. JavaScript can read it there. */
export function embeddedPath(part: Part): string {
  return typeof KEEPSAKE_PARTS === "string"
    ? join(import.meta.dir, KEEPSAKE_PARTS, part)
    : join(import.meta.dir, "../../dist/parts", part);
}

/** Gives a real folder that holds all of the part's files. */
export function unpack(paths: Paths, part: Part): string {
  const source = embeddedPath(part);
  if (typeof KEEPSAKE_PARTS !== "string") return source;

  const folder = join(paths.runtime, KEEPSAKE_PARTS, part);
  for (const name of readdirSync(source)) {
    if (isWhole(join(folder, name), join(source, name))) continue;
    clearOtherBuilds(paths, KEEPSAKE_PARTS);
    copyWhole(join(source, name), join(folder, name));
  }
  return folder;
}

function isWhole(copy: string, source: string): boolean {
  return statSync(copy, { throwIfNoEntry: false })?.size === statSync(source).size;
}

/** A file gets its name only once it is complete, so a racing or killed process never exposes half of one. */
function copyWhole(source: string, copy: string): void {
  const folder = dirname(copy);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  clearAbandonedDrafts(folder);
  const draft = `${copy}.${crypto.randomUUID()}.draft`;
  try {
    writeFileSync(draft, readFileSync(source), { mode: 0o700, flush: true });
    renameSync(draft, copy);
  } catch (error) {
    rmSync(draft, { force: true });
    // Windows refuses to replace a library that the winner of a race has already loaded.
    if (!isWhole(copy, source)) throw error;
  }
}

function clearAbandonedDrafts(folder: string): void {
  const abandonedBeforeMs = Date.now() - 60_000;
  for (const name of readdirSync(folder)) {
    if (!name.endsWith(".draft")) continue;
    const draft = statSync(join(folder, name), { throwIfNoEntry: false });
    if (draft && draft.mtimeMs < abandonedBeforeMs) rmSync(join(folder, name), { force: true });
  }
}

function clearOtherBuilds(paths: Paths, current: string): void {
  mkdirSync(paths.runtime, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(paths.runtime)) {
    if (!name.startsWith(PARTS_PREFIX) || name === current) continue;
    try {
      rmSync(join(paths.runtime, name), { recursive: true, force: true });
    } catch (error) {
      // Windows keeps a library while an older process has it loaded. The next unpack tries again.
      if (!["EBUSY", "EPERM", "EACCES", "ENOTEMPTY"].includes(errorCode(error) ?? "")) throw error;
    }
  }
}
