import { UserError } from "../../base/errors";
import type { Caller } from "../../base/memory";
import { GLOBAL_OWNER } from "../../base/passage";
import { counted } from "../../base/wording";
import { memoryById } from "../../store/memories";
import { nextVersion, putVersion } from "../../store/memory-versions";
import type { App } from "../app";
import { changeMemories } from "./change";
import type { SavedMemory } from "./folder";
import { type ImportPlan, type Incoming, planImport, type PlannedImport } from "./import-plan";
import { closedToModel, mayCross, ownerFor, visibleOwners } from "./reach";
import { prepareText } from "./text";

const NAMED_FILES = 20;

export interface ImportReport {
  dryRun: boolean;
  created: number;
  updated: number;
  unchanged: number;
  /** Older than the memory, which stays as it is. A text that was new is put in its history. */
  older: number;
  forgotten: number;
  /** Of those created or updated. */
  global: number;
  pinned: number;
  sessions: number;
  /** What the user should know, a line each. */
  remarks: string[];
  change?: string;
}

export interface ImportOptions {
  dryRun: boolean;
  /** Where new memories go, whatever their files say. */
  global?: boolean;
  caller: Caller;
  /** Files that could not be read, each with its cause. */
  broken?: readonly string[];
}

/** All or nothing, in one change that `undo` takes back. */
export function importMemories(
  app: App,
  saved: readonly SavedMemory[],
  options: ImportOptions,
): ImportReport {
  const incoming = prepare(app, saved, options);
  if (options.dryRun) return reportOn(planImport(app, incoming), true);
  let planned!: ImportPlan;
  const { change } = changeMemories(app, "import", options.caller, () => {
    planned = planImport(app, incoming);
    for (const plan of planned.plans)
      if (plan.outcome === "older" && plan.isNewText) keepInHistory(app, plan);
    return planned.plans;
  });
  return { ...reportOn(planned, false), change };
}

function prepare(app: App, saved: readonly SavedMemory[], options: ImportOptions): Incoming[] {
  const broken = [...(options.broken ?? [])];
  const incoming = saved.flatMap((each) => {
    const holder = !mayCross(app, options.caller) && each.file.id && memoryById(app.db, each.file.id);
    if (holder && !visibleOwners(app).includes(holder.ownerId)) throw closedToModel(each.name);
    // Only a person can make a file's text open every session, or reach every project.
    const file =
      options.caller === "model" ? { ...each.file, pinned: undefined, scope: "project" as const } : each.file;
    const ownerId = ownerFor(app, options.global ?? (file.scope && file.scope === "global"));
    try {
      return [{ ...each, file, ownerId, text: prepareText(app.redact, file) }];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      broken.push(`${each.name}: ${error.message}`);
      return [];
    }
  });
  if (broken.length === 0) return incoming;
  const heading = `Nothing was imported, because ${counted(broken.length, "file")} cannot be read:`;
  throw new UserError([heading, ...broken.slice(0, NAMED_FILES)].join("\n  "), {
    remedy: "Correct each, or move it out of the folder, and import again.",
  });
}

function keepInHistory(app: App, { before, incoming }: PlannedImport): void {
  putVersion(app.db, {
    ...incoming.text,
    memoryRowId: before!.rowId,
    version: nextVersion(app.db, before!.rowId),
    atMs: incoming.file.updatedAtMs ?? incoming.modifiedAtMs,
    author: incoming.file.author ?? "imported",
  });
}

function reportOn({ plans, forgotten }: ImportPlan, dryRun: boolean): ImportReport {
  const {
    created = [],
    updated = [],
    unchanged = [],
    older = [],
  } = Object.groupBy(plans, (plan) => plan.outcome);
  const stored = [...created, ...updated];
  const remarks = [
    ...stored
      .filter(({ incoming, after }) => incoming.text.title !== after.title)
      .map(({ incoming, after }) => `${incoming.name}: its title is taken, so it is "${after.title}".`),
    ...older
      .filter((plan) => plan.isNewText)
      .map(
        ({ incoming, after }) =>
          `${incoming.name} is older than "${after.title}", so its text goes into the history.`,
      ),
  ];
  return {
    dryRun,
    created: created.length,
    updated: updated.length,
    unchanged: unchanged.length,
    older: older.length,
    forgotten,
    global: stored.filter(({ after }) => after.ownerId === GLOBAL_OWNER).length,
    pinned: stored.filter(({ after }) => after.pinned).length,
    sessions: 0,
    remarks: remarks.slice(0, NAMED_FILES),
  };
}
