/** What keepsake needs of the machine: sound settings, room on a disk that it may write to, and git. */
import { chmodSync, existsSync, mkdirSync, rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { errorCode } from "../../../base/errors";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../../../base/files";
import type { Paths } from "../../../base/paths";
import { loadSettings } from "../../../base/settings";
import { askGit } from "../../../git/run";
import { type Examination, fault, type Finding, ok, REPAIR_IT, repaired, warning } from "./check";

const MB = 1024 * 1024;
/** The unpacked model and libraries take most of this. */
const NEEDED_BYTES = 100 * MB;

export function checkSettings(cwd: string): Finding {
  const { settingsProblems } = loadSettings(cwd);
  if (settingsProblems.length === 0) return ok("No mistakes.");
  return { ...warning("Some settings are ignored."), details: settingsProblems };
}

export function checkDisk(paths: Paths, { repair }: Examination): Finding {
  for (const folder of new Set([paths.home, dirname(paths.database)])) {
    const refusal = tryWriting(folder);
    if (refusal) return refusal;
  }
  const { bavail, bsize } = statfsSync(dirname(paths.database));
  const freeMb = Math.floor((bavail * bsize) / MB);
  if (bavail * bsize < NEEDED_BYTES) {
    return warning(
      `The disk is nearly full: ${freeMb} MB are free.`,
      "Free some space before capture stops.",
    );
  }

  const isOpen = (path: string): boolean => existsSync(path) && (statSync(path).mode & 0o077) !== 0;
  const open =
    process.platform === "win32"
      ? []
      : [paths.database, paths.vectors, paths.holds, paths.log].filter(isOpen);
  if (open.length === 0) return ok(`${paths.home} is writable.`);
  if (!repair) return fault(`Other users may read ${open.join(", ")}.`, REPAIR_IT);
  for (const path of open) chmodSync(path, statSync(path).mode & OWNER_ONLY_FILE);
  return repaired(`Closed ${open.join(", ")} to other users.`);
}

function tryWriting(folder: string): Finding | undefined {
  const probe = join(folder, `probe.${process.pid}.tmp`);
  try {
    mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
    writeFileSync(probe, new Uint8Array(64 * 1024), { flush: true });
    return undefined;
  } catch (error) {
    const code = errorCode(error);
    if (code === "ENOSPC" || code === "EDQUOT") {
      return fault(
        `The disk that holds ${folder} is full.`,
        "Free some space; the next run picks up what was missed.",
      );
    }
    return fault(
      `${folder} is read-only or not a folder (${code}).`,
      "Make it writable, or set KEEPSAKE_HOME to a folder that is.",
    );
  } finally {
    if (existsSync(probe)) rmSync(probe);
  }
}

export function checkGit(paths: Paths): Finding {
  const version = askGit(dirname(paths.home), ["--version"]);
  if (version) return ok(`${version.trim()}.`);
  return warning(
    "git was not found, so briefs lack the git state, and moved clones and stale files go unnoticed.",
    "Install git, or put it on the PATH.",
  );
}
