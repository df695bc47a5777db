import { existsSync } from "node:fs";

import { defineCommand } from "citty";

import { agentNames } from "../../agents/registry";
import { formatAge } from "../../base/dates";
import { UserError } from "../../base/errors";
import type { Paths } from "../../base/paths";
import { counted } from "../../base/wording";
import type { App } from "../../ops/app";
import type { CaughtUp } from "../../ops/catch-up";
import { findTranscripts } from "../../ops/sessions/read-transcripts";
import { type ConnectionPlan, isWrite } from "../../ops/setup/connections";
import {
  chooseTargets,
  connectAll,
  type InstallPlan,
  leaveOut,
  previewInstall,
  projectsToRead,
  readHistory,
} from "../../ops/setup/install";
import { storePaths } from "../../ops/setup/targets";
import { openCommandApp } from "../app";
import { MANY } from "../arguments";
import { offerImports } from "../offer-imports";
import { bold, hasTerminal, print, tell } from "../output";
import { progressBar } from "../progress";
import { renderChanges, renderEdits, shortPath } from "../render-connections";

export default defineCommand({
  meta: { description: "Connect your coding agents and read their history" },
  args: {
    agent: {
      type: "positional",
      required: false,
      valueHint: MANY,
      description: `${agentNames().join(", ")}; by default, all that are found`,
    },
    "dry-run": { type: "boolean", description: "Say what would change" },
    print: { type: "boolean", description: "Print the entries, to add them yourself" },
    yes: { type: "boolean", alias: "y", description: "Ask nothing, and read every project" },
  },
  async run({ args }) {
    const paths = storePaths(process.cwd());
    const plan = await chooseTargets(paths, args._);
    if (args.print) return printEntries(plan);
    const preview = await previewInstall(paths, plan);
    if (plan.guessed)
      tell(`No agent was found. ${plan.targets[0]?.agent.label} is connected for its first launch.`);
    if (args["dry-run"]) return printDryRun(paths, plan, preview);

    using app = openCommandApp();
    const mayAsk = hasTerminal() && !args.yes;
    if (mayAsk) await pickProjects(app);
    const connections = await connectAll(app, plan);
    for (const connection of connections) printConnection(connection, "done");
    print(`Agents run ${shortPath(plan.binary)}.`);
    await offerImports(app, mayAsk);
    printHistory(await readWithProgress(app));
    for (const { agent, userSteps } of connections) {
      for (const step of userSteps) print(`${bold(`For you to do in ${agent.label}:`)} ${step}`);
    }
    print("Sessions that you start from now on have the memory. `keepsake doctor` tests the connection.");
  },
});

async function printEntries(plan: InstallPlan): Promise<void> {
  // No copy is made, so the entries name one only if it is already there.
  const binary = existsSync(plan.binary) ? plan.binary : process.execPath;
  for (const { agent, configFolder } of plan.targets) {
    print(`${renderEdits((await agent.setup()).edits(configFolder, binary))}\n`);
  }
}

async function printDryRun(paths: Paths, plan: InstallPlan, preview: ConnectionPlan[]): Promise<void> {
  for (const connection of preview) printConnection(connection, "planned");
  const transcripts = counted((await findTranscripts({ paths })).length, "transcript");
  print(`Agents would run ${shortPath(plan.binary)}.`);
  print(`Would read what is new in ${transcripts} into ${shortPath(paths.database)}. Nothing was changed.`);
}

function printConnection(connection: ConnectionPlan, tense: "planned" | "done"): void {
  const label = bold(connection.agent.label);
  if (connection.changes.some(isWrite))
    print(`${tense === "done" ? "Connected" : "Would connect"} ${label}:`);
  else print(`${label} is already connected in ${shortPath(connection.configFolder)}.`);
  const changes = renderChanges(connection, tense);
  if (changes) print(changes);
}

async function pickProjects(app: App): Promise<void> {
  const projects = await projectsToRead(app);
  if (projects.length === 0) return;
  const { isCancel, multiselect } = await import("@clack/prompts");
  const chosen = await multiselect({
    message: "Which projects should keepsake remember? Space leaves one out, Enter goes on.",
    options: projects.map(({ root, sources }) => {
      const age = formatAge(sources[0]!.transcript.modifiedAtMs, Date.now());
      const name = shortPath(root).replace(/\p{Cc}/gu, "");
      return { value: root, label: `${name} (${counted(sources.length, "session")}, ${age})` };
    }),
    initialValues: projects.map(({ root }) => root),
    required: false,
    output: process.stderr,
  });
  if (isCancel(chosen))
    throw new UserError("No agent was connected.", { remedy: "Run `keepsake install` when you are ready." });
  const unwanted = projects.map(({ root }) => root).filter((root) => !chosen.includes(root));
  leaveOut(app, unwanted);
  if (unwanted.length > 0)
    print(`Left out ${counted(unwanted.length, "project")}; \`keepsake projects\` changes that.`);
}

async function readWithProgress(app: App): Promise<CaughtUp> {
  using bar = progressBar();
  return await readHistory(app, bar.show);
}

function printHistory(read: CaughtUp): void {
  for (const failure of read.failures) tell(`Could not read ${failure}`);
  if (read.turns === 0) return print("There was no new history to read.");
  const skipped = read.badLines > 0 ? `, skipping ${counted(read.badLines, "unreadable line")}` : "";
  print(`Read ${counted(read.turns, "turn")} from ${counted(read.transcripts, "transcript")}${skipped}.`);
  print("Search works by words now, and by meaning as embedding catches up in the background.");
}
