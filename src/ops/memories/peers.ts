/** Finds what trivia and recall have left on this machine. */
import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

import { isInside } from "../../base/files";
import { LIMITS } from "../../base/limits";
import { expandHome, homeFolder } from "../../base/paths";
import { findNearest, TRIVIA_SETTINGS_FILE } from "../../base/settings";
import type { App } from "../app";
import { readSavedText } from "./folder";

const RECALL_SETTINGS_FILE = "recall.config.json";
const RECALL_FOLDER = ".recall";

export interface PeerData {
  tool: "trivia" | "recall";
  /** What `import` takes. */
  path: string;
}

export interface RecallData {
  folder: string;
  settings: Record<string, unknown>;
}

export function findPeerData(app: App): PeerData[] {
  const trivia = triviaDatabasePath(app.cwd);
  const recall = [app.cwd, app.place.folder].map(recallDataOfProject).find(Boolean);
  return [
    ...(existsSync(trivia) ? [{ tool: "trivia", path: trivia } as const] : []),
    ...(recall ? [{ tool: "recall", path: recall.folder } as const] : []),
  ];
}

/** `path` is recall's folder, a file in it, its settings file, or the project that holds them. */
export function recallDataAt(path: string): RecallData | undefined {
  const isFolder = statSync(path).isDirectory();
  if (!isFolder && !["history.md", RECALL_SETTINGS_FILE].includes(basename(path))) return undefined;
  const folder = isFolder ? path : dirname(path);
  if (!isRecallFolder(folder))
    return basename(path) === "history.md" ? undefined : recallDataOfProject(folder);
  const settingsPath = findNearest(RECALL_SETTINGS_FILE, folder);
  return { folder, settings: settingsPath ? readLeniently(settingsPath, JSON.parse) : {} };
}

function recallDataOfProject(root: string): RecallData | undefined {
  const settings = readLeniently(join(root, RECALL_SETTINGS_FILE), JSON.parse);
  const named = resolve(root, typeof settings.output_dir === "string" ? settings.output_dir : RECALL_FOLDER);
  const folder = isInside(root, named) ? named : join(root, RECALL_FOLDER);
  return isRecallFolder(folder) ? { folder, settings } : undefined;
}

function isRecallFolder(folder: string): boolean {
  return (
    opensWith(join(folder, "history.md"), "# Recall History") ||
    opensWith(join(folder, "context.md"), "# Project Context —")
  );
}

function opensWith(path: string, opening: string): boolean {
  if (!existsSync(path) || !statSync(path).isFile()) return false;
  const start = new Uint8Array(64);
  const descriptor = openSync(path, "r");
  readSync(descriptor, start);
  closeSync(descriptor);
  return new TextDecoder().decode(start).trimStart().startsWith(opening);
}

function triviaDatabasePath(cwd: string): string {
  const settingsPath = findNearest(TRIVIA_SETTINGS_FILE, cwd);
  const { database } = settingsPath ? readLeniently(settingsPath, Bun.TOML.parse) : {};
  if (process.env.TRIVIA_DB) return resolve(cwd, process.env.TRIVIA_DB);
  if (typeof database === "string") return resolve(dirname(settingsPath!), expandHome(database));
  return join(homeFolder(), ".claude", "trivia.db");
}

/** Another tool's settings only hint at where to look, so a broken file counts as none. */
function readLeniently(path: string, parse: (text: string) => unknown): Record<string, unknown> {
  try {
    return Object(parse(readSavedText(path, LIMITS.settingsBytes)));
  } catch {
    return {};
  }
}
