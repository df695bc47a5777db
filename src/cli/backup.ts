/** `export --projects`, and `import` of the folder that it writes. */
import { shortId } from "../base/memory";
import { counted, oneLine } from "../base/wording";
import { wakeWorker } from "../embed/worker-client";
import type { App } from "../ops/app";
import { exportProjects } from "../ops/backup/export-projects";
import { importProjects, type ProjectsImported } from "../ops/backup/import-projects";
import type { Erasure } from "../ops/backup/plan-erasure";
import { catchUp } from "../ops/catch-up";
import { confirm } from "./confirm";
import { printJson, tell } from "./output";
import { loss, renderPlan } from "./render-forget-plan";

export async function exportBackup(
  app: App,
  path: string,
  flags: { all?: boolean; json?: boolean },
): Promise<void> {
  if (app.mode === "on") await catchUp(app, { embed: false });
  const exported = await exportProjects(app, path, Boolean(flags.all));
  const { folder, projects, sessions, turns, memories, clearedTurns, clearedMemories } = exported;
  if (flags.json) printJson(exported);
  const scope = projects.length === 1 ? projects[0] : counted(projects.length, "project");
  const added = turns + memories > 0 ? `Added ${amount(turns, sessions, memories)}.` : "Nothing was new.";
  tell(`${folder} now holds ${scope} and your global memories. ${added}`);
  if (clearedTurns + clearedMemories > 0) {
    tell(`Took out ${loss(clearedTurns, clearedMemories)}, forgotten. Git's history may still hold them.`);
  }
  if (exported.importDue)
    tell("Another machine has forgotten something. `keepsake import` applies that here.");
  tellProblems(exported.problems);
}

export async function importBackup(
  app: App,
  path: string,
  flags: { "dry-run"?: boolean; yes?: boolean; json?: boolean },
): Promise<void> {
  const dryRun = Boolean(flags["dry-run"]);
  // The projects and sessions of this machine's own transcripts must be known, to be matched.
  if (!dryRun && app.mode === "on") await catchUp(app, { embed: false });
  const onErasure = async (erasure: Erasure): Promise<boolean> => {
    tell(`Forgotten on another machine, and still stored on this one:\n${renderPlan(erasure)}`);
    if (dryRun || !erasure.needsConsent) return true;
    return confirm(
      `Erase ${loss(erasure.turns.length, erasure.memories.length)}? It cannot be undone.`,
      flags.yes,
    );
  };
  const imported = await importProjects(app, path, { dryRun, onErasure });
  if (!imported) return tell("Nothing was imported.");
  if (flags.json) printJson(imported);
  for (const line of describeImport(imported, dryRun)) tell(line);
  tellProblems(imported.problems);
  if (!dryRun) await wakeWorker(app.paths);
}

function describeImport(imported: ProjectsImported, dryRun: boolean): string[] {
  const { turns, sessions, newMemories, changedMemories, erasedTurns, erasedMemories, restoredProjects } =
    imported;
  const did = (verb: string, past: string): string => (dryRun ? `Would ${verb}` : past);
  const lines = [
    erasedTurns + erasedMemories > 0 && `${did("erase", "Erased")} ${loss(erasedTurns, erasedMemories)}.`,
    turns + newMemories > 0 && `${did("add", "Added")} ${amount(turns, sessions, newMemories)}.`,
    changedMemories > 0 && `${did("update", "Updated")} ${counted(changedMemories, "memory", "memories")}.`,
    restoredProjects.length > 0 && `New on this machine: ${oneLine(restoredProjects.join(", "), 300)}.`,
    ...imported.editedOnBoth.map(
      (memory) =>
        `"${oneLine(memory.title, 60)}" was edited on both machines. The later text is current, and \`keepsake history ${shortId(memory)}\` has both.`,
    ),
    ...imported.renamed.map(
      (memory) => `Two memories had one name, so ${shortId(memory)} is "${oneLine(memory.title, 60)}".`,
    ),
    ...imported.excludedProjects.map((name) => `${name} is excluded on this machine, and was left out.`),
    ...imported.notCleared.map((path) => `Not cleared, and may still hold what was erased: ${path}`),
    !dryRun &&
      turns > 0 &&
      "They can be searched by words now, and by meaning once `keepsake sync` or the worker has run.",
  ].filter((line) => line !== false);
  return lines.length > 0 ? lines : ["Nothing in it was new."];
}

function amount(turns: number, sessions: number, memories: number): string {
  const parts = [
    turns > 0 && `${counted(turns, "turn")} of ${counted(sessions, "session")}`,
    memories > 0 && counted(memories, "memory", "memories"),
  ];
  return parts.filter(Boolean).join(", and ");
}

function tellProblems(problems: readonly string[]): void {
  for (const problem of problems) tell(`In the backup, ${oneLine(problem, 300)}.`);
  if (problems.length > 0) process.exitCode = 1;
}
