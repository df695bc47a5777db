import { existsSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";

import * as z from "zod";

import { UserError } from "../../base/errors";
import { realPath } from "../../base/files";
import type { Caller } from "../../base/memory";
import { expandHome } from "../../base/paths";
import { readTriviaDatabase } from "../../store/trivia";
import type { App } from "../app";
import { isBackupFolder } from "../backup/folder";
import { markdownNamesIn, readMemoryFolder } from "./folder";
import { importMemories, type ImportOptions, type ImportReport } from "./import-memories";
import { recallDataAt } from "./peers";

export const ImportInput = z.object({
  directory: z.string().min(1),
  dry_run: z.boolean().default(false),
  global: z.boolean().optional(),
});

/** Takes a folder of Markdown or one such file, trivia's database, or recall's folder. It only reads them. */
export async function importPath(
  app: App,
  input: z.output<typeof ImportInput>,
  caller: Caller = "person",
): Promise<ImportReport> {
  const typed = resolve(app.cwd, expandHome(input.directory));
  if (!existsSync(typed)) throw nothingAt(`${typed} does not exist.`);
  const path = realPath(typed);
  if (isBackupFolder(app.cwd, path)) {
    throw new UserError(`${path} is a backup of whole projects.`, {
      remedy: "The user can merge it with `keepsake import` and that path.",
    });
  }
  const options: ImportOptions = { dryRun: input.dry_run, global: input.global, caller };
  const recall = recallDataAt(path);
  if (recall) return (await import("./import-recall")).importRecall(app, recall, options);

  const isFolder = statSync(path).isDirectory();
  if (!isFolder && !/\.(md|markdown|txt)$/i.test(path)) return importTrivia(app, path, options);
  const names = isFolder ? markdownNamesIn(path) : [basename(path)];
  if (names.length === 0) throw nothingAt(`${path} has no Markdown file at its top level.`);
  const { saved, broken } = readMemoryFolder(isFolder ? path : dirname(path), names);
  const filled = saved.filter(({ text }) => text.trim() !== "");
  return importMemories(app, filled, { ...options, broken });
}

function importTrivia(app: App, path: string, options: ImportOptions): ImportReport {
  if (options.caller === "model") {
    throw new UserError("Only the user can import a database, because its memories become global.", {
      remedy: "Ask them to run `keepsake import` with that path.",
    });
  }
  const stats = statSync(path);
  if (!stats.isFile()) throw nothingAt(`${path} is no plain file.`);
  const modifiedAtMs = Math.floor(stats.mtimeMs);
  const saved = readTriviaDatabase(app.paths, path).map((file) => ({
    name: app.redact(file.title),
    file,
    modifiedAtMs,
  }));
  return importMemories(app, saved, { ...options, global: options.global ?? true });
}

function nothingAt(message: string): UserError {
  return new UserError(message, {
    remedy: "Name a folder of .md files, a backup, a trivia.db, or a .recall folder.",
  });
}
