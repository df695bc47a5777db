/** Lists a folder's notes without reading them, which is all that a hook does while nothing has changed. */
import { readdirSync, statSync } from "node:fs";
import { sep } from "node:path";

import { errorCode } from "../../base/errors";
import { fileStamp, realPath } from "../../base/files";
import { LIMITS, sizeName } from "../../base/limits";

const { notesInFolder, filesInFolder } = LIMITS;

export interface NoteFolder {
  /** With links resolved. */
  path: string;
  /** The agent that loads this folder's index by itself. */
  loadedBy?: string;
  /** Whether a link in it may lead to this real path. */
  mayFollow(target: string): boolean;
}

export interface NoteFile {
  /** Its path within the folder, with `/` between the parts. */
  name: string;
  path: string;
  /** Changes whenever the file does, even if its size and date are kept. */
  stamp: string;
  modifiedAtMs: number;
  sizeBytes: number;
}

export interface Skipped {
  path: string;
  reason: string;
}

export interface Listing {
  folder: NoteFolder;
  files: NoteFile[];
  skipped: Skipped[];
}

export const LEADS_OUTSIDE =
  "it leads outside the project; to allow that, add its folder to notes.folders in your own keepsake.toml";

export function listNotes(folder: NoteFolder): Listing {
  const listing: Listing = { folder, files: [], skipped: [] };
  const skip = (path: string, reason: string): void => void listing.skipped.push({ path, reason });
  const seen = new Set<string>();
  // Links wait until last, so that a note which has its own name too is listed under that.
  const links: [name: string, path: string][] = [];
  let entryCount = 0;

  function visit(name: string, path: string, real: string): void {
    const stats = statSync(real);
    if (stats.isDirectory()) return walk(`${name}/`, path, real);
    if (!isNoteName(name) || seen.has(real)) return;
    seen.add(real);
    if (!stats.isFile()) return skip(path, "it is not a regular file");
    if (stats.size > LIMITS.noteBytes)
      return skip(path, `it is over ${sizeName(LIMITS.noteBytes)}; split it`);
    const stamp = fileStamp(stats);
    listing.files.push({ name, path, stamp, modifiedAtMs: stats.mtimeMs, sizeBytes: stats.size });
  }

  function walk(prefix: string, path: string, real: string): void {
    if (seen.has(real)) return skip(path, "it links to a folder that is read already");
    seen.add(real);
    for (const entry of readdirSync(real, { withFileTypes: true })) {
      if (++entryCount > filesInFolder || listing.files.length > notesInFolder) return;
      if (entry.name[0] === "." || entry.name === "node_modules") continue;
      const [name, inner] = [prefix + entry.name, path + sep + entry.name];
      if (entry.isSymbolicLink()) links.push([name, inner]);
      else if (entry.isDirectory() || isNoteName(name))
        attempt(inner, () => visit(name, inner, real + sep + entry.name));
    }
  }

  function attempt(path: string, step: () => void): void {
    try {
      step();
    } catch (error) {
      skip(path, whyUnreadable(error));
    }
  }

  attempt(folder.path, () => walk("", folder.path, folder.path));
  for (const [name, path] of links) {
    attempt(path, () => {
      const target = realPath(path);
      if (!folder.mayFollow(target)) skip(path, LEADS_OUTSIDE);
      else if (`${folder.path}${sep}`.startsWith(target + sep)) skip(path, "its links go round in a loop");
      else visit(name, path, target);
    });
  }
  if (entryCount > filesInFolder || listing.files.length > notesInFolder) {
    skip(
      folder.path,
      `only part of it is read, as it holds over ${notesInFolder} notes or ${filesInFolder} files`,
    );
  }
  listing.files = listing.files.slice(0, notesInFolder).sort((a, b) => (a.name < b.name ? -1 : 1));
  return listing;
}

export function whyUnreadable(error: unknown): string {
  const code = errorCode(error);
  if (code === undefined) throw error;
  if (code === "ELOOP") return "its links go round in a loop";
  return code === "ENOENT" ? "it leads nowhere" : `it cannot be read (${code})`;
}

/** Changes when a note is added, edited, renamed or deleted, or when `rules` do. */
export function stampOf({ files }: Listing, rules: string): string {
  let text = rules;
  for (const file of files) text += `\0${file.name}\0${file.stamp}`;
  return Bun.hash(text).toString(36);
}

function isNoteName(name: string): boolean {
  const lowerCase = name.toLowerCase();
  return lowerCase.endsWith(".md") || lowerCase.endsWith(".markdown");
}
