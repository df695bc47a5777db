import { relative } from "node:path";

import { defineCommand } from "citty";

import { shortId } from "../../base/memory";
import { counted, oneLine } from "../../base/wording";
import { wakeWorker } from "../../embed/worker-client";
import type { App } from "../../ops/app";
import { describeProblem, PROBLEM_REMEDY } from "../../ops/team/problems";
import { share, unshare } from "../../ops/team/share";
import { type TeamStatus, teamStatus } from "../../ops/team/status";
import { turnOff, turnOn } from "../../ops/team/switch";
import { openCommandApp } from "../app";
import { MANY } from "../arguments";
import { JSON_FLAG } from "../memory-arguments";
import { dim, print, printJson, renderColumns, tell } from "../output";

const memories = {
  type: "positional",
  required: true,
  valueHint: MANY,
  description: "Titles or ids",
} as const;

const on = defineCommand({
  meta: { description: "Read this repository's shared memories, and allow sharing yours" },
  async run() {
    using app = openCommandApp();
    turnOn(app);
    const status = teamStatus(app);
    tell(`Team memory is on in ${app.project.name}, with ${sharedIn(status)}.`);
    tell("Nothing of yours is shared until you run `keepsake team share TITLE`.");
    tellProblems(status);
    if (status.memories.length > 0) await wakeWorker(app.paths);
  },
});

const off = defineCommand({
  meta: { description: "Stop reading and writing them" },
  run() {
    using app = openCommandApp();
    tell(
      turnOff(app)
        ? `Team memory is off in ${app.project.name}. Your teammates' memories are archived, and no file was changed.`
        : `Team memory was not on in ${app.project.name}.`,
    );
  },
});

const shareCommand = defineCommand({
  meta: { description: "Write memories into the repository, for you to commit" },
  args: { memories },
  run({ args }) {
    using app = openCommandApp();
    for (const { path, changed } of share(app, args._))
      tell(
        changed
          ? `Wrote ${near(app, path)}. Commit it to share it.`
          : `Already shared as ${near(app, path)}.`,
      );
    tellProblems(teamStatus(app));
  },
});

const unshareCommand = defineCommand({
  meta: { description: "Delete their files, and keep them as your own" },
  args: { memories },
  run({ args }) {
    using app = openCommandApp();
    for (const { memory, path } of unshare(app, args._)) {
      const file = path ? `Deleted ${near(app, path)}; commit that. ` : "";
      tell(
        `${file}"${oneLine(memory.title, 60)}" is now yours alone, though git's history keeps what was committed.`,
      );
    }
  },
});

const status = defineCommand({
  meta: { description: "List what is shared, and the files that could not be read" },
  args: { json: JSON_FLAG },
  run: ({ args }) => showStatus(args.json),
});

export default defineCommand({
  meta: { description: "Share memories with your team through git" },
  args: { json: JSON_FLAG },
  subCommands: { on, off, share: shareCommand, unshare: unshareCommand, status },
  run: ({ args }) => showStatus(args.json),
});

function showStatus(asJson: boolean | undefined): void {
  using app = openCommandApp();
  const status = teamStatus(app);
  if (asJson) return printJson(status);
  if (!status.on) {
    const waiting = status.files > 0 ? ` ${status.folder} has ${counted(status.files, "file")}.` : "";
    return print(`Team memory is off in ${app.project.name}.${waiting} \`keepsake team on\` turns it on.`);
  }
  print(`Team memory is on in ${app.project.name}, with ${sharedIn(status)}.`);
  const rows = status.memories.map(({ id, title, mine, file, state }) => [
    dim(shortId({ id })),
    oneLine(title, 50),
    mine ? "yours" : "a teammate's",
    dim(oneLine(file, 80)),
    state === "shared" ? "" : state,
  ]);
  if (rows.length > 0) print(renderColumns(rows));
  for (const line of problemLines(status)) print(line);
}

function sharedIn({ memories, folder }: TeamStatus): string {
  return `${counted(memories.length, "shared memory", "shared memories")} in ${folder}`;
}

function tellProblems(status: TeamStatus): void {
  for (const line of problemLines(status)) tell(line);
}

function problemLines({ problems }: TeamStatus): string[] {
  return problems.length > 0 ? [...problems.map((each) => `${describeProblem(each)}.`), PROBLEM_REMEDY] : [];
}

function near(app: App, path: string): string {
  return relative(app.cwd, path) || ".";
}
