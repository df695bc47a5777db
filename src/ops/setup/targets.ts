/** Which agents' config folders a command is about. */
import { existsSync } from "node:fs";

import { allAgents, loadAgent } from "../../agents/registry";
import { configFoldersOf } from "../../base/config-folders";
import { type Paths, resolvePaths } from "../../base/paths";
import { loadSettings } from "../../base/settings";
import type { Target } from "./connections";

/** The store's paths, without opening or creating it. */
export function storePaths(cwd: string): Paths {
  return resolvePaths(loadSettings(cwd).userSettings.database);
}

/** Every config folder of the named agents, or of all agents, whether or not it exists. */
export async function possibleTargets(paths: Paths, names: readonly string[] = []): Promise<Target[]> {
  const agents = names.length > 0 ? await Promise.all([...new Set(names)].map(loadAgent)) : await allAgents();
  return agents.flatMap((agent) =>
    configFoldersOf(paths, agent).map((configFolder) => ({ agent, configFolder })),
  );
}

export function isPresent(target: Target): boolean {
  return existsSync(target.configFolder);
}
