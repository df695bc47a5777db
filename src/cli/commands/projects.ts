import { defineCommand } from "citty";

import { formatAge } from "../../base/dates";
import { UserError } from "../../base/errors";
import { wakeWorker } from "../../embed/worker-client";
import { endHold, isExcludedBySettings, startHold } from "../../ops/privacy/holds";
import { appOfProject } from "../../ops/projects/find-project";
import { listProjects, type ProjectSummary } from "../../ops/projects/list-projects";
import { mergeProjects } from "../../ops/projects/merge-projects";
import { openCommandApp } from "../app";
import { confirm } from "../confirm";
import { dim, print, printJson, renderColumns, tell } from "../output";

const project = {
  type: "positional",
  required: false,
  description: "A project's name, folder or id (default: this one)",
} as const;

const exclude = defineCommand({
  meta: { description: "Stop recording a project, and read none of its history" },
  args: { project },
  run({ args }) {
    using app = openCommandApp();
    const there = appOfProject(app, args.project);
    const state = startHold(there, "exclude") ? "is excluded" : "was already excluded";
    tell(
      `${there.project.name} ${state}. \`keepsake forget --project ${there.project.name}\` erases what is stored.`,
    );
  },
});

const include = defineCommand({
  meta: { description: "Record an excluded project from now on" },
  args: { project },
  run({ args }) {
    using app = openCommandApp();
    const there = appOfProject(app, args.project);
    const { name } = there.project;
    if (isExcludedBySettings(there)) {
      throw new UserError(`${name} is excluded by a keepsake.toml.`, {
        remedy: "Remove it from `privacy.exclude`, or remove `privacy.capture = false`.",
      });
    }
    tell(endHold(there, "exclude") ? `${name} is recorded from now on.` : `${name} was not excluded.`);
  },
});

const merge = defineCommand({
  meta: { description: "Make two projects one" },
  args: {
    from: { type: "positional", required: true, description: "The project that goes" },
    into: { ...project, description: "The project that stays (default: this one)" },
    yes: { type: "boolean", alias: "y", description: "Do not ask" },
  },
  async run({ args }) {
    using app = openCommandApp();
    const [from, into] = [appOfProject(app, args.from), appOfProject(app, args.into)];
    const what = `${from.project.root} into ${into.project.root}`;
    if (!(await confirm(`Merge ${what}? It cannot be undone.`, args.yes))) return;
    mergeProjects(from, into);
    await wakeWorker(app.paths);
    tell(`Merged ${what}.`);
  },
});

export default defineCommand({
  meta: { description: "List, exclude and merge projects" },
  args: { json: { type: "boolean", description: "Print JSON" } },
  subCommands: { exclude, include, merge },
  run({ args }) {
    using app = openCommandApp();
    const projects = listProjects(app);
    if (args.json) return printJson(projects);
    if (projects.length === 0) return tell("Nothing is stored yet. `keepsake install` reads your history.");
    const heading = ["  project", "sessions", "memories", "active", "state", "folder"].map((name) =>
      dim(name),
    );
    print(renderColumns([heading, ...projects.map(toRow)]));
  },
});

function toRow({ current, name, sessions, memories, activeAtMs, state, root }: ProjectSummary): string[] {
  const active = activeAtMs === undefined ? "" : formatAge(activeAtMs, Date.now());
  return [`${current ? "*" : " "} ${name}`, String(sessions), String(memories), active, state, root];
}
