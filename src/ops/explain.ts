import { accessSync, constants, statfsSync } from "node:fs";
import { dirname } from "node:path";

import { errorCode, errorMessage, UserError } from "../base/errors";
import { resolvePaths } from "../base/paths";

const DAMAGED = {
  message: "keepsake's database is damaged.",
  remedy: "Run `keepsake doctor`, which sets it aside and restores the latest backup.",
};
const NO_ACCESS =
  "Check the owner and permissions of that path and of ~/.keepsake, then run `keepsake doctor`.";
const FULL = {
  message: "The disk is full.",
  remedy: "Free some space; the next run picks up what was missed.",
};
const READ_ONLY = {
  message: "keepsake's folder is on a read-only disk.",
  remedy: "Make it writable, or set KEEPSAKE_HOME to a folder that is.",
};

/** SQLite gives these for a full or read-only disk too, depending on the step that it was at. */
const VAGUE_CODE = /^SQLITE_(?:IOERR|CANTOPEN|READONLY)/;
const NEXT_TO_NOTHING_BYTES = 1024 * 1024;

/** By the start of an error's code. A missing message means that the error's own names the cause. */
const CAUSES: Record<string, { message?: string; remedy: string }> = {
  SQLITE_CORRUPT: DAMAGED,
  SQLITE_NOTADB: DAMAGED,
  SQLITE_FULL: FULL,
  ENOSPC: FULL,
  EDQUOT: FULL,
  SQLITE_BUSY: {
    message: "Another program holds keepsake's database locked.",
    remedy: "Close that program, or wait for it, and try again.",
  },
  SQLITE_IOERR: {
    message: "keepsake's database could not be read or written.",
    remedy: "Check that its disk is there, writable and not full, then run `keepsake doctor`.",
  },
  SQLITE_READONLY: { message: "keepsake's database is read-only.", remedy: NO_ACCESS },
  SQLITE_CANTOPEN: { message: "keepsake's database cannot be opened.", remedy: NO_ACCESS },
  EACCES: { remedy: NO_ACCESS },
  EPERM: { remedy: NO_ACCESS },
  EROFS: { remedy: "Make that folder writable, or set KEEPSAKE_HOME to one that is." },
  ENOENT: { remedy: "Check that the path, and the folder that you are in, exist." },
  ENOTDIR: { remedy: "Check the path: a file stands where a folder is needed." },
  EISDIR: { remedy: "Check the path: a folder stands where a file is needed." },
  ENAMETOOLONG: { message: "A path is too long for this system.", remedy: "Check the path that was given." },
  ELOOP: { remedy: "Check the path: its links go round in a loop." },
  EARG: { remedy: "Add --help to see what the command takes." },
};

/** The cause and remedy of an error, for every door. Nothing means that it is a bug. */
export function explain(error: unknown): UserError | undefined {
  if (error instanceof UserError) return error;
  // Recognised by shape, because hooks load no schema package.
  const { issues } = (error ?? {}) as { issues?: { path: PropertyKey[]; message: string }[] };
  if (Array.isArray(issues)) {
    const lines = issues.map(({ path, message }) =>
      path.length > 0 ? `${path.join(".")}: ${message}` : message,
    );
    return new UserError(lines.join("\n"), { remedy: "Correct that and try again.", cause: error });
  }
  const code = errorCode(error) ?? "";
  const cause =
    (VAGUE_CODE.test(code) ? faultOfDisk() : undefined) ??
    Object.entries(CAUSES).find(([start]) => code.startsWith(start))?.[1];
  return cause && new UserError(cause.message ?? errorMessage(error), { remedy: cause.remedy, cause: error });
}

function faultOfDisk(): typeof FULL | undefined {
  const folder = dirname(resolvePaths().database);
  try {
    accessSync(folder, constants.W_OK);
    const { bavail, bsize } = statfsSync(folder);
    return bavail * bsize < NEXT_TO_NOTHING_BYTES ? FULL : undefined;
  } catch (error) {
    return errorCode(error) === "EROFS" ? READ_ONLY : undefined;
  }
}
