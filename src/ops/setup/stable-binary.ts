/** The path that agents call. It must outlast an upgrade, a rebuild and a tidied download folder. */
import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, sep } from "node:path";

import { UserError } from "../../base/errors";
import {
  OWNER_ONLY_FILE,
  OWNER_ONLY_FOLDER,
  readJsonLines,
  realPath,
  writeAtomically,
} from "../../base/files";
import type { Paths } from "../../base/paths";
import { replaceProgram } from "../../base/replace-program";
import { BUILD, VERSION } from "../../base/version";

const FILE_NAME = process.platform === "win32" ? "keepsake.exe" : "keepsake";

/** Package managers, builds and plugin hosts delete what is in these. */
const PASSING_FOLDERS = ["node_modules", "dist", "plugins"];

interface Origin {
  path: string;
  build: string;
  version: string;
}

export function ownCopyPath(paths: Paths): string {
  return join(paths.home, "bin", FILE_NAME);
}

/** Where this binary lives for good, or else where `placeBinary` puts a copy of it. */
export function stableBinary(paths: Paths): string {
  const running = realPath(process.execPath);
  const homebrew = running.replace(/\/Cellar\/keepsake\/[^/]+\//, "/opt/keepsake/");
  if (homebrew !== running && existsSync(homebrew)) return homebrew;

  const onPath = Bun.which("keepsake");
  const isOnPath = onPath !== null && realPath(onPath) === running;
  const lasting = isOnPath ? onPath : running;
  const isInstalled = isOnPath || (basename(dirname(running)) === "bin" && basename(running) === FILE_NAME);
  const isPassing =
    lasting.includes(VERSION) || running.split(sep).some((name) => PASSING_FOLDERS.includes(name));
  return isInstalled && !isPassing ? lasting : ownCopyPath(paths);
}

/** Makes sure that `stableBinary` is this build. */
export function placeBinary(paths: Paths): string {
  if (!Bun.isStandaloneExecutable) {
    throw new UserError("Agents can only be connected to the compiled binary.", {
      remedy: "Run `npm start -- install`.",
    });
  }
  const binary = stableBinary(paths);
  const isRunning = existsSync(binary) && realPath(binary) === realPath(process.execPath);
  const isWhole = statSync(binary, { throwIfNoEntry: false })?.size === statSync(process.execPath).size;
  const isCurrent = isWhole && ownCopyBuild(paths) === BUILD;
  if (!isRunning && !isCurrent) copySelf(paths);
  return binary;
}

/** The agents' copy follows a later version, or whatever took the place of its original, on that one's first run. */
export function refreshOwnCopy(paths: Paths): void {
  const origin = readOrigin(paths);
  if (!origin || origin.build === BUILD) return;
  const order = Bun.semver.order(VERSION, origin.version);
  if (order > 0 || origin.path === process.execPath || (order === 0 && !existsSync(origin.path)))
    copySelf(paths);
}

/** The build that agents run through our copy, if there is one. */
export function ownCopyBuild(paths: Paths): string | undefined {
  return readOrigin(paths)?.build;
}

/** Nothing for a binary that the user put there. */
export function ownCopyFiles(paths: Paths): string[] {
  if (!readOrigin(paths)) return [];
  const folder = dirname(ownCopyPath(paths));
  const copies = readdirSync(folder).filter((name) => name === FILE_NAME || name.startsWith(`${FILE_NAME}.`));
  return [...copies.map((name) => join(folder, name)), originPath(paths)];
}

function originPath(paths: Paths): string {
  return join(paths.home, "bin", "origin.json");
}

function readOrigin(paths: Paths): Origin | undefined {
  return readJsonLines<Origin>(originPath(paths))[0];
}

function copySelf(paths: Paths): void {
  const copy = ownCopyPath(paths);
  const draft = `${copy}.${process.pid}.tmp`;
  mkdirSync(dirname(copy), { recursive: true, mode: OWNER_ONLY_FOLDER });
  try {
    copyFileSync(process.execPath, draft, constants.COPYFILE_FICLONE);
    chmodSync(draft, OWNER_ONLY_FOLDER);
    replaceProgram(draft, copy);
  } finally {
    rmSync(draft, { force: true });
  }
  const origin: Origin = { path: process.execPath, build: BUILD, version: VERSION };
  writeAtomically(originPath(paths), JSON.stringify(origin), OWNER_ONLY_FILE);
}
