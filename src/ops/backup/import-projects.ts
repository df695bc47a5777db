import { isInside } from "../../base/files";
import { waitForLock } from "../../store/lock";
import { type App, requireWritable } from "../app";
import { forget } from "../privacy/forget";
import { finishScrub } from "../privacy/scrub";
import { resolveProject } from "../projects/resolve";
import { receiveBarred } from "./barred";
import { openExchange, problemsOf, rememberExchange } from "./exchange";
import { openFolder } from "./folder";
import { importMemories, type MemoriesImported } from "./import-memories";
import { importSessions, type SessionsImported } from "./import-sessions";
import { Landing } from "./landing";
import { type Erasure, planErasure } from "./plan-erasure";

export interface ImportOptions {
  dryRun: boolean;
  /** Shows what would be erased here. Unless it answers true, nothing at all is changed. */
  onErasure: (erasure: Erasure) => Promise<boolean>;
}

export interface ProjectsImported extends SessionsImported, MemoriesImported {
  /** By name: those that are new to this machine, and those that it excludes. */
  restoredProjects: string[];
  excludedProjects: string[];
  erasedTurns: number;
  erasedMemories: number;
  /** Files that may still hold some of what was erased. */
  notCleared: string[];
  problems: string[];
}

/** Merges a backup folder into the store, and never writes to the folder. Gives nothing if the user declines. */
export async function importProjects(
  app: App,
  path: string,
  { dryRun, onErasure }: ImportOptions,
): Promise<ProjectsImported | undefined> {
  if (!dryRun) requireWritable(app);
  using _lock = await waitForLock(app.paths, "backup-folder");
  const folder = openFolder(app.cwd, path);
  // A clone that keepsake has not seen yet is recorded now, so that its privacy settings count.
  if (app.place.repository && !isInside(app.place.folder, folder.root)) resolveProject(app.db, app.place);
  const exchange = openExchange(app, folder);
  const erasure = planErasure(exchange);
  if (erasure && !(await onErasure(erasure))) return undefined;

  let notCleared: string[] = [];
  if (!dryRun) {
    rememberExchange(exchange);
    // The holds are taken in last: until then, a run that was killed finds the same to erase again.
    if (erasure) ({ notCleared } = await forget(app, erasure));
    receiveBarred(app, exchange.atlas, exchange.barred);
  }
  const landing = new Landing(exchange, dryRun);
  const imported = { ...importMemories(exchange, landing), ...importSessions(exchange, landing) };
  if (!dryRun) notCleared.push(...(await finishScrub(app)));
  return {
    ...imported,
    restoredProjects: [...landing.restored],
    excludedProjects: [...landing.excluded],
    erasedTurns: erasure?.turns.length ?? 0,
    erasedMemories: erasure?.memories.length ?? 0,
    notCleared: notCleared.filter((left) => !left.startsWith(exchange.folder.root)),
    problems: problemsOf(exchange),
  };
}
