/** Reads and writes files that belong to an agent, keeping their links, modes and byte-order marks. */
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  statSync,
} from "node:fs";
import { dirname, resolve } from "node:path";

import { errorCode, UserError } from "../../base/errors";
import { foldersUpFrom, OWNER_ONLY_FILE, realPath, writeAtomically } from "../../base/files";
import { LIMITS, sizeName } from "../../base/limits";

export function readAgentFile(file: string): string | undefined {
  try {
    if (statSync(file).size > LIMITS.agentSettingsBytes) {
      throw new UserError(`${file} is over ${sizeName(LIMITS.agentSettingsBytes)}.`, {
        remedy: "Shorten it, or change it yourself: `keepsake install --print` shows the entries.",
      });
    }
    // Bytes that are not UTF-8 could not be written back as they were.
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (cause) {
    if (errorCode(cause) === "ENOENT") return undefined;
    if (cause instanceof UserError) throw cause;
    if (cause instanceof TypeError) {
      throw new UserError(`${file} is not UTF-8 text.`, {
        remedy: "Save it as UTF-8, and try again.",
        cause,
      });
    }
    throw new UserError(`${file} cannot be read (${errorCode(cause)}).`, {
      remedy: "Make it a file that you may read, and try again.",
      cause,
    });
  }
}

/** Dotfile managers link settings to a file elsewhere, which may not exist yet. */
export function linkTarget(file: string): string {
  if (existsSync(file)) return realPath(file);
  const isLink = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? linkTarget(resolve(realPath(dirname(file)), readlinkSync(file))) : file;
}

export function assertWritable(file: string): void {
  const target = linkTarget(file);
  const folder = foldersUpFrom(dirname(target)).find((path) => existsSync(path));
  try {
    for (const path of [target, folder]) if (path && existsSync(path)) accessSync(path, constants.W_OK);
  } catch (cause) {
    throw new UserError(`${file} is read-only.`, {
      remedy: "Make it writable, or change it yourself: `keepsake install --print` shows the entries.",
      cause,
    });
  }
}

/** The file and those of its folders that writing it would create. */
export function missingPaths(file: string): string[] {
  return foldersUpFrom(linkTarget(file)).filter((path) => !existsSync(path));
}

export function writeAgentFile(file: string, text: string): void {
  const target = linkTarget(file);
  const mode = statSync(target, { throwIfNoEntry: false })?.mode;
  // An agent's settings often come to hold its keys.
  writeAtomically(target, text, OWNER_ONLY_FILE);
  if (mode !== undefined) chmodSync(target, mode);
}

export function removeIfEmptyFolder(path: string): void {
  try {
    rmdirSync(path);
  } catch {
    // It is a file, or the user has put something into it.
  }
}
