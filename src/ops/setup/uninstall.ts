import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { rememberedConfigFolders } from "../../base/config-folders";
import type { Paths } from "../../base/paths";
import { userSettingsPath } from "../../base/settings";
import { stopWorker } from "../../embed/worker-client";
import { listBackups } from "../../store/backups";
import { removeIfEmptyFolder } from "./agent-files";
import { assertApplicable, type ConnectionPlan, disconnect, planDisconnect } from "./connections";
import { findReceipt, readReceipts } from "./receipts";
import { ownCopyFiles, ownCopyPath, stableBinary } from "./stable-binary";
import { possibleTargets } from "./targets";

// Our files are picked by name, because KEEPSAKE_HOME may be a folder that holds the user's own as well.
const RUNTIME_FILE = /^(?:parts|worker|keepsake-told)-|-\d+\.lock(?:-journal)?$/;
const SIDE_FILE_ENDING = /(?:-wal|-shm|-journal|\.1|\.restoring.*|\.damaged-.*)$/;

export interface Uninstalled {
  connections: ConnectionPlan[];
  /** False while another agent is still connected. */
  isComplete: boolean;
  /** What could not be removed. */
  left: string[];
}

/** Refuses, before anything is changed, if any file cannot be parsed or written. */
export async function previewUninstall(paths: Paths, names: readonly string[]): Promise<ConnectionPlan[]> {
  const plans: ConnectionPlan[] = [];
  for (const target of await possibleTargets(paths, names)) {
    try {
      plans.push(await planDisconnect(paths, target, stableBinary(paths)));
    } catch (error) {
      // The broken file of an agent that we never connected is not our concern.
      if (findReceipt(paths, target.agent.name, target.configFolder)) throw error;
    }
  }
  plans.forEach(assertApplicable);
  return plans;
}

/** With the last agent go the worker and all that is not data. */
export async function uninstall(paths: Paths, names: readonly string[]): Promise<Uninstalled> {
  const connections: ConnectionPlan[] = [];
  for (const target of await previewUninstall(paths, names)) {
    connections.push(await disconnect(paths, target, stableBinary(paths)));
  }
  if (readReceipts(paths).length > 0) return { connections, isComplete: false, left: [] };

  await stopWorker(paths);
  const left = removeAll(filesIn(paths.runtime, (name) => RUNTIME_FILE.test(name)));
  left.push(...removeAll([...ownCopyFiles(paths), paths.webSecret]));
  if (Object.values(rememberedConfigFolders(paths)).flat().length === 0)
    removeAll([join(paths.home, "agents.json")]);
  for (const folder of [paths.runtime, dirname(ownCopyPath(paths))]) removeIfEmptyFolder(folder);
  return { connections, isComplete: true, left };
}

export function dataPaths(paths: Paths): string[] {
  const named = [paths.database, paths.vectors, paths.holds, paths.tombstones, paths.log, userSettingsPath()];
  const withSideFiles = named.flatMap((path) =>
    filesIn(dirname(path), (name) => name.replace(SIDE_FILE_ENDING, "") === basename(path)),
  );
  return [...withSideFiles, ...listBackups(paths).map(({ path }) => path)];
}

/** Gives what is left in the home folder. */
export function purge(paths: Paths): string[] {
  // What npm's launcher has built would outlast the package.
  const left = removeAll([...dataPaths(paths), join(paths.runtime, "npm")]);
  for (const folder of [paths.backups, paths.runtime, paths.home]) removeIfEmptyFolder(folder);
  return [...new Set([...left, ...filesIn(paths.home, () => true)])];
}

function filesIn(folder: string, isWanted: (name: string) => boolean): string[] {
  return (existsSync(folder) ? readdirSync(folder) : []).filter(isWanted).map((name) => join(folder, name));
}

/** Windows will not delete a file that is open: by the worker until it has gone, or by a running agent's server. */
function removeAll(paths: readonly string[]): string[] {
  return paths.filter((path) => {
    try {
      rmSync(path, { recursive: true, force: true, maxRetries: 3 });
      return false;
    } catch {
      return true;
    }
  });
}
