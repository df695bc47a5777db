import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

import { foldersUpFrom } from "./files";
import { expandHome, keepsakeHome } from "./paths";
import { KEY_RULES, type Settings } from "./setting-keys";
import { readSettingsFile } from "./settings-file";

export const SETTINGS_FILE = "keepsake.toml";
export const TRIVIA_SETTINGS_FILE = "trivia.toml";

export interface LoadedSettings {
  /** The user's settings with the repository's laid over them. */
  settings: Settings;
  /** Without the repository's, which is a stranger's. */
  userSettings: Settings;
  /** Mistakes that were passed over, each with its file, key and fix. */
  settingsProblems: string[];
}

export function userSettingsPath(): string {
  return join(keepsakeHome(), SETTINGS_FILE);
}

export function findNearest(fileName: string, cwd: string): string | undefined {
  return findAbove(fileName, cwd)[0];
}

function findAbove(fileName: string, cwd: string): string[] {
  return foldersUpFrom(cwd)
    .map((folder) => join(folder, fileName))
    .filter((path) => existsSync(path) && path !== userSettingsPath());
}

/** Throws where a mistake could weaken privacy, so that nothing is stored until it is mended. */
export function loadSettings(cwd: string): LoadedSettings {
  const settingsProblems: string[] = [];
  const userSettings = loadUserSettings(settingsProblems);
  const [nearPath = findNearest(TRIVIA_SETTINGS_FILE, cwd), ...farPaths] = findAbove(SETTINGS_FILE, cwd);
  const near: Partial<Settings> = nearPath ? readSettingsFile(nearPath, "repository", settingsProblems) : {};
  near["notes.folders"] &&= near["notes.folders"].map((folder) => resolve(dirname(nearPath!), folder));
  // A nearer file must not lift the protection that one above it gives.
  const inherited = farPaths
    .flatMap((path) => Object.entries(readSettingsFile(path, "repository", [])))
    .filter(([key]) => key.startsWith("privacy."));
  const settings: Record<string, unknown> = { ...userSettings };
  for (const [key, value] of [...Object.entries(near), ...inherited]) {
    const own = settings[key];
    settings[key] = Array.isArray(own) ? [...own, ...(value as string[])] : value;
  }
  return { settings: settings as unknown as Settings, userSettings, settingsProblems };
}

/** Adds the mistakes that it passes over to `settingsProblems`. */
export function loadUserSettings(settingsProblems: string[]): Settings {
  const defaults = Object.fromEntries(Object.entries(KEY_RULES).map(([key, rule]) => [key, rule.fallback]));
  const userPath = userSettingsPath();
  const userSettings = {
    ...defaults,
    ...(existsSync(userPath) ? readSettingsFile(userPath, "user", settingsProblems) : {}),
  } as Settings;
  userSettings.database &&= resolve(dirname(userPath), expandHome(userSettings.database));
  userSettings["notes.folders"] = userSettings["notes.folders"].map(expandHome);
  userSettings["privacy.exclude"] = userSettings["privacy.exclude"].map(expandHome);
  return userSettings;
}
