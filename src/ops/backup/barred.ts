/** What this machine and a backup folder, taken together, say must never be stored. */
import type { Turn } from "../../base/turn";
import { addProjectKeys } from "../../store/backup-marks";
import { write } from "../../store/database";
import { addTombstones, type Hold, readLedger, saveHold } from "../../store/ledger";
import { type App, appAt } from "../app";
import { holdsOn, isHeld } from "../privacy/holds";
import { addJson, type BackupFolder, filesIn, readJson } from "./folder";
import { ForgottenFile, type HoldEntry } from "./format";
import { type Atlas, keysOf, projectWithKey } from "./project-keys";

const IDS_IN_FILE = 20_000;

export interface Barred {
  ids: Set<string>;
  holds: HoldEntry[];
  /** What the folder has and this machine has not taken in. */
  incoming: { ids: string[]; holds: HoldEntry[] };
  /** What this machine has and the folder lacks. */
  outgoing: { ids: string[]; holds: HoldEntry[] };
}

export function readBarred(app: App, folder: BackupFolder, atlas: Atlas): Barred {
  const theirIds = new Set<string>();
  const theirHolds = new Map<string, HoldEntry>();
  for (const path of filesIn(folder, "forgotten", ".json")) {
    const { ids = [], holds = [] } = readJson(folder, path, ForgottenFile) ?? {};
    for (const id of ids) theirIds.add(id);
    for (const hold of holds) {
      // It would bar what has not been said yet.
      if (hold.toMs > Date.now()) folder.problems.set(path, "bars a time in the future; check both clocks");
      else theirHolds.set(hold.id, hold);
    }
  }
  const ourIds = new Set(readLedger(app.paths).tombstones);
  const ourHolds = travellingHolds(app, atlas);
  const binds = (hold: HoldEntry): boolean => {
    const ours = ourHolds.find(({ id }) => id === hold.id);
    const project = hold.keys && projectWithKey(atlas, hold.keys);
    return ours !== undefined && (!project || bearingOn(app, project).has(hold.id));
  };
  return {
    ids: ourIds.union(theirIds),
    holds: [...ourHolds, ...theirHolds.values()],
    incoming: {
      ids: [...theirIds.difference(ourIds)],
      holds: [...theirHolds.values()].filter((hold) => !binds(hold)),
    },
    outgoing: {
      ids: [...ourIds.difference(theirIds)].sort(),
      holds: ourHolds.filter(({ id }) => !theirHolds.has(id)),
    },
  };
}

/** Without a project, those that bar global memories. */
export function holdsFor(
  holds: readonly HoldEntry[],
  atlas: Atlas,
  projectId: string | undefined,
): HoldEntry[] {
  const keys = projectId === undefined ? undefined : keysOf(atlas, projectId);
  return holds.filter((hold) => !hold.keys || hold.keys.some((key) => keys?.has(key)));
}

/** Sifts one session's turns, in order. Once one is barred, so is every later summary, which may repeat it. */
export class TurnSieve {
  withheld: boolean = false;

  constructor(
    private readonly ids: ReadonlySet<string>,
    private readonly holds: readonly Pick<Hold, "fromMs" | "toMs">[],
  ) {}

  passes({ key, kind, atMs }: Pick<Turn, "key" | "kind" | "atMs">): boolean {
    const barred = this.ids.has(key) || isHeld(this.holds, atMs);
    this.withheld ||= barred;
    return !barred && !(kind === "summary" && this.withheld);
  }
}

export function sendBarred(folder: BackupFolder, { outgoing }: Barred): void {
  if (outgoing.holds.length > 0) addJson(folder, "forgotten", { ids: [], holds: outgoing.holds });
  for (let at = 0; at < outgoing.ids.length; at += IDS_IN_FILE)
    addJson(folder, "forgotten", { ids: outgoing.ids.slice(at, at + IDS_IN_FILE), holds: [] });
}

export function receiveBarred(app: App, atlas: Atlas, { incoming }: Barred): void {
  addTombstones(app.paths, incoming.ids);
  for (const { keys, ...hold } of incoming.holds) {
    // For a project that is not here, only its keys are kept.
    const id = keys && (projectWithKey(atlas, keys)?.id ?? hold.id);
    if (id) write(app.db, () => addProjectKeys(app.db, id, keys));
    saveHold(app.paths, { ...hold, reason: "forget", project: id ? { id, root: "" } : undefined });
  }
}

/** A pause or an exclusion is one machine's own: it must not erase what another stored meanwhile. */
function travellingHolds(app: App, atlas: Atlas): HoldEntry[] {
  const { holds } = readLedger(app.paths);
  if (holds.length === 0) return [];
  const bearing = atlas.projects.map((project) => ({ project, holdIds: bearingOn(app, project) }));
  return holds.flatMap(({ id, reason, project, fromMs, toMs }) => {
    if (toMs === undefined || reason !== "forget") return [];
    const borne = bearing.filter(({ holdIds }) => holdIds.has(id)).map((each) => each.project);
    const keys = project && [project, ...borne].flatMap((each) => [...keysOf(atlas, each.id)]);
    return [{ id, keys: keys && [...new Set(keys)].sort(), fromMs, toMs }];
  });
}

function bearingOn(app: App, project: App["project"]): Set<string> {
  return new Set(holdsOn(appAt(app, app.paths.home, project), readLedger(app.paths)).map(({ id }) => id));
}
