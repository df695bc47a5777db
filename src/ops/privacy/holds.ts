/** Pauses and exclusions: stretches of time whose records never enter the store. */
import { existsSync } from "node:fs";

import { isInside, realPath } from "../../base/files";
import type { Project } from "../../base/project";
import { type Hold, type HoldReason, type Ledger, readLedger, saveHold } from "../../store/ledger";
import { projectFolders } from "../../store/projects";
import type { App } from "../app";

/**
 * The holds that bear on the current project. For one of its sessions, they include the session's own, and
 * those of another project that it has moved into.
 */
export function holdsOn(app: App, ledger: Ledger, sessionId?: string): Hold[] {
  const folders =
    ledger.holds.length > 0
      ? [...projectFolders(app.db, app.project), ...(sessionId ? [app.place.root] : [])]
      : [];
  const names = [...folders, ...folders.map(hashOfFolder)];
  const holds = ledger.holds.filter((hold) =>
    hold.project
      ? hold.project.id === app.project.id || names.includes(hold.project.root)
      : hold.sessionId === undefined || hold.sessionId === sessionId,
  );
  return isExcludedBySettings(app) ? [...holds, { id: "settings", reason: "exclude", fromMs: 0 }] : holds;
}

export function isHeld(holds: readonly Pick<Hold, "fromMs" | "toMs">[], atMs: number): boolean {
  return holds.some((hold) => atMs >= hold.fromMs && atMs <= (hold.toMs ?? Infinity));
}

/** The exclusion or pause that is in force in the current project. */
export function activeHold(app: App): Hold | undefined {
  const open = holdsOn(app, readLedger(app.paths)).filter((hold) => hold.toMs === undefined);
  return open.find((hold) => hold.reason === "exclude") ?? open[0];
}

/** False when one was already in force. An exclusion also covers all that has not been read yet. */
export function startHold(app: App, reason: "pause" | "exclude"): boolean {
  if (openHolds(app, reason).length > 0) return false;
  const fromMs = reason === "exclude" ? 0 : Date.now();
  saveHold(app.paths, { reason, project: { id: app.project.id, root: app.project.root }, fromMs });
  return true;
}

/** False when none was in force. What was said until now stays out. */
export function endHold(app: App, reason: "pause" | "exclude"): boolean {
  const open = openHolds(app, reason);
  for (const hold of open) saveHold(app.paths, { ...hold, toMs: Date.now() });
  return open.length > 0;
}

/** Keeps a later sync away from what a session says under `KEEPSAKE`, or a settings file that may be gone by then. */
export function followSessionMode(app: App, sessionId: string): void {
  const open = readLedger(app.paths).holds.find(
    (hold) => hold.sessionId === sessionId && hold.toMs === undefined,
  );
  const off = app.mode !== "on" || isExcludedBySettings(app);
  if (off && !open) saveHold(app.paths, { reason: "off", sessionId, fromMs: startOfTurn() });
  if (!off && open) saveHold(app.paths, { ...open, toMs: Date.now() });
}

/** Bars a forgotten stretch of time in one project, without recording its name, or else in all. */
export function holdForgotten(app: App, project: Project | undefined, fromMs: number, toMs: number): void {
  const targets = project
    ? projectFolders(app.db, project).map((folder) => ({ id: project.id, root: hashOfFolder(folder) }))
    : [undefined];
  for (const target of targets) saveHold(app.paths, { reason: "forget", project: target, fromMs, toMs });
}

export function isExcludedBySettings(app: App): boolean {
  const covers = (folder: string): boolean => {
    const real = existsSync(folder) ? realPath(folder) : folder;
    return [app.cwd, app.place.folder, app.project.root].some((path) => isInside(real, path));
  };
  return !app.settings["privacy.capture"] || app.settings["privacy.exclude"].some(covers);
}

function openHolds(app: App, reason: HoldReason): Hold[] {
  return holdsOn(app, readLedger(app.paths)).filter(
    (hold) => hold.project && hold.reason === reason && hold.toMs === undefined,
  );
}

/** Some agents write the first prompt just before they call any hook. */
function startOfTurn(): number {
  return Date.now() - 10_000;
}

export function hashOfFolder(folder: string): string {
  return Bun.SHA256.hash(folder, "base64url");
}
