import { join } from "node:path";

import { OWNER_ONLY_FILE, readTextIfPresent, writeAtomically } from "./files";
import type { Paths } from "./paths";

/** By agent name, the folders that `install` has connected. They are read without their variable set. */
export type ConfigFolders = Record<string, string[]>;

export function rememberedConfigFolders(paths: Paths): ConfigFolders {
  return JSON.parse(readTextIfPresent(listPath(paths)) ?? "{}") as ConfigFolders;
}

export function saveConfigFolders(paths: Paths, folders: ConfigFolders): void {
  writeAtomically(listPath(paths), `${JSON.stringify(folders, null, 2)}\n`, OWNER_ONLY_FILE);
}

/** The folder that the environment names, and those that were connected earlier. */
export function configFoldersOf(paths: Paths, agent: { name: string; configFolder(): string }): string[] {
  return [...new Set([agent.configFolder(), ...(rememberedConfigFolders(paths)[agent.name] ?? [])])];
}

function listPath(paths: Paths): string {
  return join(paths.home, "agents.json");
}
