import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import type { Paths } from "../../base/paths";
import { stopWorker } from "../../embed/worker-client";
import { assertApplicable, type ConnectionPlan, disconnect, planDisconnect } from "./connections";
import { readReceipts } from "./receipts";
import { removeOwnCopy, stableBinary } from "./stable-binary";
import { possibleTargets } from "./targets";

export interface Uninstalled {
  connections: ConnectionPlan[];
  /** False while another agent is still connected. */
  isComplete: boolean;
  /** What could not be removed. */
  left: string[];
}

/** Refuses, before anything is changed, if any file cannot be parsed or written. */
export async function previewUninstall(paths: Paths, names: readonly string[]): Promise<ConnectionPlan[]> {
  const targets = await possibleTargets(paths, names);
  const plans = await Promise.all(
    targets.map((target) => planDisconnect(paths, target, stableBinary(paths))),
  );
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
  const left = removeAll([paths.runtime]);
  if (!removeOwnCopy(paths)) left.push(join(paths.home, "bin"));
  return { connections, isComplete: true, left };
}

/** The files that hold data. They are named one by one, because KEEPSAKE_HOME may be a folder of the user's. */
export function dataPaths(paths: Paths): string[] {
  const named = [paths.database, paths.vectors, paths.ledger, paths.log, join(paths.home, "keepsake.toml")];
  // SQLite's side files, the older log and a damaged database that was set aside all extend these names.
  const withSiblings = named.flatMap((path) =>
    (existsSync(dirname(path)) ? readdirSync(dirname(path)) : [])
      .filter(
        (name) =>
          name === basename(path) || [".", "-"].some((mark) => name.startsWith(basename(path) + mark)),
      )
      .map((name) => join(dirname(path), name)),
  );
  return [...new Set([...withSiblings, paths.backups, join(paths.home, "agents.json")])].filter((path) =>
    existsSync(path),
  );
}

/** Gives what is left in the home folder. */
export function purge(paths: Paths): string[] {
  const left = removeAll(dataPaths(paths));
  if (!existsSync(paths.home)) return left;
  const strangers = readdirSync(paths.home).map((name) => join(paths.home, name));
  if (strangers.length === 0 && !lstatSync(paths.home).isSymbolicLink()) rmdirSync(paths.home);
  return [...new Set([...left, ...strangers])];
}

/** Windows will not delete a file that a running agent's MCP server still has open. */
function removeAll(paths: readonly string[]): string[] {
  return paths.filter((path) => {
    try {
      rmSync(path, { recursive: true, force: true });
      return false;
    } catch {
      return true;
    }
  });
}
