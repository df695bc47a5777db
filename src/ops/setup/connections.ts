/** Connects and disconnects one config folder of one agent. */
import { rmSync } from "node:fs";

import type { Agent, SettingsEdit } from "../../agents/agent";
import { rememberedConfigFolders, saveConfigFolders } from "../../base/config-folders";
import type { Paths } from "../../base/paths";
import { assertWritable, linkTarget, missingPaths, removeIfEmptyFolder, writeAgentFile } from "./agent-files";
import { type FileChange, planChanges } from "./file-changes";
import { findReceipt, replaceReceipt } from "./receipts";

export interface Target {
  agent: Agent;
  configFolder: string;
}

export interface ConnectionPlan extends Target {
  edits: SettingsEdit[];
  changes: FileChange[];
  userSteps: string[];
}

export function isWrite({ action }: FileChange): boolean {
  return action !== "none" && action !== "keep";
}

/** Throws for a file that cannot be parsed. */
export async function planConnect(paths: Paths, target: Target, binary: string): Promise<ConnectionPlan> {
  const setup = await target.agent.setup();
  const edits = setup.edits(target.configFolder, binary);
  const receipt = findReceipt(paths, target.agent.name, target.configFolder);
  const changes = planChanges(receipt ?? { edits: [], displaced: {}, created: [] }, edits);
  return { ...target, edits, changes, userSteps: setup.userSteps };
}

/** `binary` only serves to describe our entries where their receipt is lost. */
export async function planDisconnect(paths: Paths, target: Target, binary: string): Promise<ConnectionPlan> {
  const earlier = findReceipt(paths, target.agent.name, target.configFolder) ?? {
    edits: (await target.agent.setup()).edits(target.configFolder, binary),
    displaced: {},
    created: [],
  };
  return { ...target, edits: [], changes: planChanges(earlier, []), userSteps: [] };
}

export function assertApplicable(plan: ConnectionPlan): void {
  for (const { file } of plan.changes.filter(isWrite)) assertWritable(file);
}

/** Plans afresh, because a running agent may have rewritten its files since they were shown to the user. */
export async function connect(paths: Paths, target: Target, binary: string): Promise<ConnectionPlan> {
  const plan = await planConnect(paths, target, binary);
  assertApplicable(plan);
  const { agent, configFolder, edits, changes } = plan;
  const earlier = findReceipt(paths, agent.name, configFolder);
  const created = changes
    .filter(({ action }) => action === "create")
    .flatMap(({ file }) => missingPaths(file));
  // The receipt goes first, so that an install that is cut short can still be undone.
  replaceReceipt(paths, agent.name, configFolder, {
    agent: agent.name,
    configFolder,
    binary,
    installedAtMs: earlier && !changes.some(isWrite) ? earlier.installedAtMs : Date.now(),
    edits,
    displaced: Object.fromEntries(changes.map(({ file, displaced }) => [file, displaced])),
    created: [...new Set([...(earlier?.created ?? []), ...created])],
  });
  rememberFolder(paths, target, true);
  apply(changes);
  return plan;
}

export async function disconnect(paths: Paths, target: Target, binary: string): Promise<ConnectionPlan> {
  const plan = await planDisconnect(paths, target, binary);
  apply(plan.changes);
  const created = findReceipt(paths, target.agent.name, target.configFolder)?.created ?? [];
  for (const path of created.toSorted((a, b) => b.length - a.length)) removeIfEmptyFolder(path);
  replaceReceipt(paths, target.agent.name, target.configFolder);
  rememberFolder(paths, target, false);
  return plan;
}

function apply(changes: readonly FileChange[]): void {
  for (const { file, action, text } of changes) {
    if (action === "delete") rmSync(linkTarget(file));
    else if (text !== undefined) writeAgentFile(file, text);
  }
}

function rememberFolder(paths: Paths, { agent, configFolder }: Target, isConnected: boolean): void {
  const remembered = rememberedConfigFolders(paths);
  const folders = remembered[agent.name] ?? [];
  if (folders.includes(configFolder) === isConnected) return;
  const updated = isConnected
    ? [...folders, configFolder]
    : folders.filter((folder) => folder !== configFolder);
  saveConfigFolders(paths, { ...remembered, [agent.name]: updated });
}
