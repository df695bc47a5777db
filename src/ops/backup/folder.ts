/** Reads and writes the files of a backup folder, and never follows a link out of it. */
import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

import * as z from "zod";

import { UserError } from "../../base/errors";
import { OWNER_ONLY_FILE, readTextIfPresent, realPath, writeAtomically } from "../../base/files";
import { LIMITS, sizeName } from "../../base/limits";
import { expandHome } from "../../base/paths";
import { requireUnshared } from "../team/folder";
import { digest, FORMAT_VERSION, Marker, MARKER_FILE } from "./format";

const SUBFOLDERS = ["projects", "sessions", "memories", "forgotten"];

/** Paths are relative to `root`, with forward slashes. */
export interface BackupFolder {
  root: string;
  /** Why each file that was passed over could not be used, by its path. */
  problems: Map<string, string>;
}

export function isBackupFolder(cwd: string, path: string): boolean {
  return existsSync(join(resolve(cwd, expandHome(path)), MARKER_FILE));
}

export function openFolder(cwd: string, path: string): BackupFolder {
  const root = realPath(resolve(cwd, expandHome(path)));
  const folder: BackupFolder = { root, problems: new Map() };
  const format = readJson(folder, MARKER_FILE, Marker)?.format;
  if (format === FORMAT_VERSION) return folder;
  throw format === undefined
    ? new UserError(`${join(root, MARKER_FILE)} is damaged.`, {
        remedy: `It should hold {"format": ${FORMAT_VERSION}}.`,
      })
    : new UserError(`${root} was written by a newer keepsake.`, {
        remedy: "Update keepsake on this machine.",
      });
}

/** Other files may lie beside ours, such as a repository's README. */
export function openOrCreateFolder(cwd: string, path: string): BackupFolder {
  const root = resolve(cwd, expandHome(path));
  requireUnshared(root);
  if (!isBackupFolder(cwd, path)) {
    if (lstatSync(root, { throwIfNoEntry: false })?.isFile())
      throw new UserError(`${root} is a file.`, { remedy: "Name a folder; it is made if need be." });
    const taken = SUBFOLDERS.find((name) => existsSync(join(root, name)));
    if (taken) {
      throw new UserError(`${root} already has "${taken}" in it, and is not a keepsake backup.`, {
        remedy: "Choose an empty folder, or one that keepsake has exported projects to.",
      });
    }
    writeAtomically(join(root, MARKER_FILE), toJson({ format: FORMAT_VERSION }), OWNER_ONLY_FILE);
  }
  return openFolder(cwd, path);
}

export function foldersIn(folder: BackupFolder, path: string): string[] {
  return entriesOf(folder, path, "isDirectory");
}

/** Goes by the ending alone, so that the copies that a sync service makes are read, and cleared, too. */
export function filesIn(folder: BackupFolder, path: string, ending: string): string[] {
  return entriesOf(folder, path, "isFile").filter((file) => file.endsWith(ending));
}

/** Notes the problem and gives nothing when `parse` refuses the file. */
export function readFile<Content>(
  folder: BackupFolder,
  path: string,
  parse: (text: string) => Content,
): Content | undefined {
  const file = join(folder.root, path);
  const stats = lstatSync(file);
  if (!stats.isFile()) return void folder.problems.set(path, "is no plain file");
  if (stats.size > LIMITS.backupFileBytes)
    return void folder.problems.set(path, `is over ${sizeName(LIMITS.backupFileBytes)}`);
  try {
    return parse(readTextIfPresent(file) ?? "");
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof z.ZodError)) throw error;
    return void folder.problems.set(path, "is damaged, or has not fully arrived");
  }
}

export function readJson<Content>(
  folder: BackupFolder,
  path: string,
  schema: z.ZodType<Content>,
): Content | undefined {
  return readFile(folder, path, (text) => schema.parse(JSON.parse(text)));
}

/** Writes `text` under a name made of `start`, its hash and `ending`, and gives that path. */
export function addFile(folder: BackupFolder, start: string, text: string, ending: string): string {
  const path = `${start}${digest(text)}${ending}`;
  if (passesLink(folder, dirname(path))) {
    throw new UserError(`${join(folder.root, dirname(path))} leads out of the backup folder by a link.`, {
      remedy: "Replace the link with a folder.",
    });
  }
  writeAtomically(join(folder.root, path), text, OWNER_ONLY_FILE);
  folder.problems.delete(path);
  return path;
}

export function addJson(folder: BackupFolder, subfolder: string, content: unknown): string {
  return addFile(folder, `${subfolder}/`, toJson(content), ".json");
}

export function removeFile(folder: BackupFolder, path: string): void {
  const file = join(folder.root, path);
  rmSync(file, { force: true });
  folder.problems.delete(path);
  if (readdirSync(dirname(file)).length === 0) rmdirSync(dirname(file));
}

/** What an export that was killed left half written. */
export function removeDrafts(folder: BackupFolder, path: string): void {
  for (const file of filesIn(folder, path, ".tmp")) {
    if (/[\da-f]{20}\.jsonl?\.\d+\.tmp$/.test(file)) rmSync(join(folder.root, file), { force: true });
  }
}

function toJson(content: unknown): string {
  return `${JSON.stringify(content, undefined, 2)}\n`;
}

function entriesOf(folder: BackupFolder, path: string, kind: "isFile" | "isDirectory"): string[] {
  const full = join(folder.root, path);
  if (!lstatSync(full, { throwIfNoEntry: false })?.isDirectory() || passesLink(folder, path)) return [];
  return readdirSync(full, { withFileTypes: true })
    .filter((entry) => entry[kind]() && !entry.name.startsWith("."))
    .map((entry) => `${path}/${entry.name}`)
    .sort();
}

function passesLink(folder: BackupFolder, path: string): boolean {
  if (path === ".") return false;
  const stats = lstatSync(join(folder.root, path), { throwIfNoEntry: false });
  return stats?.isSymbolicLink() || passesLink(folder, dirname(path));
}
