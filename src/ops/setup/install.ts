import type { Paths } from "../../base/paths";
import { wakeWorker } from "../../embed/worker-client";
import { type App, appAt, requireWritable } from "../app";
import { catchUp, type CaughtUp, type Progress } from "../catch-up";
import { activeHold, startHold } from "../privacy/holds";
import { findTranscripts, unreadOf } from "../sessions/read-transcripts";
import { assertApplicable, connect, type ConnectionPlan, planConnect, type Target } from "./connections";
import { placeBinary, stableBinary } from "./stable-binary";
import { type FoundProject, groupByProject } from "./survey";
import { isPresent, possibleTargets } from "./targets";

export interface InstallPlan {
  binary: string;
  targets: Target[];
  /** No agent was named or found, so the first is connected ahead of its first launch. */
  guessed: boolean;
}

/** A named agent is connected even before its first launch has made its folder. */
export async function chooseTargets(paths: Paths, names: readonly string[]): Promise<InstallPlan> {
  const possible = await possibleTargets(paths, names);
  const isAskedFor = ({ agent, configFolder }: Target): boolean =>
    names.length > 0 && configFolder === agent.configFolder();
  const targets = possible.filter((target) => isPresent(target) || isAskedFor(target));
  const guessed = targets.length === 0;
  return { binary: stableBinary(paths), targets: guessed ? possible.slice(0, 1) : targets, guessed };
}

/** Refuses, before anything is changed, if any file cannot be parsed or written. */
export async function previewInstall(paths: Paths, plan: InstallPlan): Promise<ConnectionPlan[]> {
  const connections = await Promise.all(
    plan.targets.map((target) => planConnect(paths, target, plan.binary)),
  );
  connections.forEach(assertApplicable);
  return connections;
}

/** The projects with history that an install is about to read, newest first. */
export async function projectsToRead(app: App): Promise<FoundProject[]> {
  const unread = unreadOf(app, await findTranscripts(app));
  return groupByProject(unread).filter(({ root }) => activeHold(appAt(app, root))?.reason !== "exclude");
}

export function leaveOut(app: App, roots: readonly string[]): void {
  for (const root of roots) startHold(appAt(app, root), "exclude");
}

export async function connectAll(app: App, plan: InstallPlan): Promise<ConnectionPlan[]> {
  requireWritable(app);
  const binary = placeBinary(app.paths);
  const connections: ConnectionPlan[] = [];
  for (const target of plan.targets) connections.push(await connect(app.paths, target, binary));
  return connections;
}

/** Returns once history can be found by its words. Embedding takes far longer, and is left to the worker. */
export async function readHistory(app: App, onProgress: (progress: Progress) => void): Promise<CaughtUp> {
  const read = await catchUp(app, { embed: false, onProgress });
  await wakeWorker(app.paths);
  return read;
}
