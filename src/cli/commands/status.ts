import { defineCommand } from "citty";

import { formatAge, formatDay, formatMinute } from "../../base/dates";
import { counted, oneLine } from "../../base/wording";
import type { Suggestion } from "../../ops/injections/suggestions";
import { type Status, status, type Totals } from "../../ops/setup/status";
import { noticeOf } from "../../ops/team/problems";
import { openCommandApp } from "../app";
import { bold, dim, print, printJson, renderColumns, yellow } from "../output";
import { shortPath } from "../render-connections";

const STATES = {
  connected: "connected",
  plugin: "connected by its plugin",
  incomplete: "partly connected; run `keepsake install`",
  blocked: "not working; run `keepsake doctor`",
  "not connected": "not connected; run `keepsake install`",
};

export default defineCommand({
  meta: { description: "Say what is stored and what is connected" },
  args: { json: { type: "boolean", description: "Print JSON" } },
  async run({ args }) {
    using app = openCommandApp();
    const found = await status(app);
    if (args.json) return printJson(found);
    const sections = {
      Project: describeProject(found),
      Store: describeStore(found),
      Search: [describeSearch(found)],
      Team: describeTeam(found),
      Agents: describeAgents(found),
      Worker: [
        found.worker ? `running as process ${found.worker.pid}` : "not running; it starts when needed",
      ],
      Suggested: found.suggestions.flatMap(describeSuggestion),
    };
    const rows = Object.entries(sections).flatMap(([name, lines]) =>
      lines.map((line, index) => [index === 0 ? bold(name) : "", line]),
    );
    print(renderColumns(rows));
  },
});

function describeTotals({ sessions, notes, memories }: Totals): string {
  return [counted(sessions, "session"), counted(notes, "note"), counted(memories, "memory", "memories")].join(
    ", ",
  );
}

function describeProject({ project, mode }: Status): string[] {
  const lines = [`${project.name} (${shortPath(project.root)})`, describeTotals(project)];
  if (project.lastAtMs) lines[1] += `; last active ${formatAge(project.lastAtMs, Date.now())}`;
  if (mode !== "on") lines.push(yellow(`KEEPSAKE=${mode} is set, so nothing is stored`));
  if (project.hold?.reason === "pause") {
    lines.push(yellow(`paused since ${formatMinute(project.hold.fromMs)}; \`keepsake unpause\` ends that`));
  } else if (project.hold) lines.push(yellow("excluded, so nothing of it is stored"));
  return lines;
}

function describeStore({ store }: Status): string[] {
  const lines = [
    `${shortPath(store.database)} (${(store.sizeBytes / 2 ** 20).toFixed(1)} MB)`,
    describeTotals(store),
  ];
  if (store.firstAtMs) {
    lines.push(
      `${counted(store.turns, "turn")} in ${counted(store.projects, "project")}, since ${formatDay(store.firstAtMs)}`,
    );
  }
  if (store.unreadTranscripts > 0) {
    lines.push(
      `${counted(store.unreadTranscripts, "transcript")} with more to read; \`keepsake sync\` does it now`,
    );
  }
  return lines;
}

function describeSearch({ embedding: { embedded, pending } }: Status): string {
  if (pending === 0) return `by words and meaning, ${counted(embedded, "passage")} embedded`;
  return `${counted(pending, "passage")} by words only until embedded; \`keepsake sync\` does it now`;
}

function describeTeam({ team: { on, folder, files, memories, problems } }: Status): string[] {
  if (!on)
    return files > 0 ? [`off; \`keepsake team on\` reads the ${counted(files, "file")} in ${folder}`] : [];
  const shared = `${counted(memories.length, "memory", "memories")} shared in ${folder}`;
  return problems.length > 0 ? [shared, yellow(noticeOf(problems))] : [shared];
}

function describeSuggestion({ id, text, quotes }: Suggestion): string[] {
  return [
    `you said "${oneLine(text, 100)}" in ${counted(quotes.length, "session")}; \`keepsake suggestions accept ${id}\` keeps it`,
    ...quotes.slice(1, 3).map((quote) => dim(`  ${formatDay(quote.atMs)}: "${oneLine(quote.text, 100)}"`)),
  ];
}

function describeAgents({ agents }: Status): string[] {
  if (agents.length === 0) return ["none found"];
  return agents.map(
    ({ label, configFolder, state }) => `${label} (${shortPath(configFolder)}): ${STATES[state]}`,
  );
}
