import { defineCommand } from "citty";

import { formatMinute } from "../../base/dates";
import { UserError } from "../../base/errors";
import { TEAM_LABEL } from "../../base/memory";
import { oneLine } from "../../base/wording";
import { type ChangeSummary, history, recentChanges, restoreVersion } from "../../ops/memories/history";
import { nameOf } from "../../ops/memories/report";
import type { MemoryVersion } from "../../store/memory-versions";
import { openCommandApp } from "../app";
import { printFound } from "../fenced";
import { JSON_FLAG, MEMORY } from "../memory-arguments";
import { bold, cyan, dim, print, printJson, renderColumns, tell, yellow } from "../output";
import { tellChange } from "../tell-change";

const RECENT_CHANGES = 30;

export default defineCommand({
  meta: { description: "Show a memory's versions, or the latest changes" },
  args: {
    mnemonic: { ...MEMORY, required: false },
    restore: { type: "string", valueHint: "N", description: "Make this version's text the current one" },
    json: JSON_FLAG,
  },
  async run({ args }) {
    using app = openCommandApp();
    if (args.restore !== undefined) {
      if (!args.mnemonic)
        throw new UserError("--restore needs a memory.", { remedy: "Give its title or id." });
      const restored = restoreVersion(app, args.mnemonic, Number(args.restore.replace(/^v/, "")));
      return await tellChange(app, restored, `${nameOf(restored.memories[0]!)} has that version's text.`);
    }
    if (!args.mnemonic) {
      const changes = recentChanges(app, RECENT_CHANGES);
      if (args.json) return printJson(changes);
      return changes.length > 0
        ? print(renderChanges(changes))
        : tell("No memory has changed in this project.");
    }
    const { memory, versions, changes } = history(app, args.mnemonic);
    const { id, version, team } = memory;
    if (args.json) return printJson({ id, version, team, versions, changes });
    const blocks = [...versions.map((each) => renderVersion(each, version)), renderChanges(changes)];
    printFound([...(team ? [yellow(`! ${TEAM_LABEL}`)] : []), ...blocks].join("\n\n"), team);
  },
});

function renderVersion(version: MemoryVersion, current: number): string {
  const facts = [
    formatMinute(version.atMs),
    version.author,
    ...(version.version === current ? ["current"] : []),
  ];
  const names = [...version.aliases.map((alias) => `"${alias}"`), ...version.tags.map((tag) => `#${tag}`)];
  const heading = `${cyan(`v${version.version}`)}  ${bold(version.title)}  ${dim([facts.join(", "), ...names].join("  "))}`;
  return `${heading}\n${version.content.replace(/^(?=.)/gm, "    ")}`;
}

function renderChanges(changes: readonly ChangeSummary[]): string {
  return renderColumns(
    changes.map(({ change, atMs, caller, action, title, memoryCount, undone }) => [
      cyan(change),
      dim(formatMinute(atMs)),
      dim(caller),
      undone ? `${action} (undone)` : action,
      oneLine(title, 60) + (memoryCount > 1 ? ` and ${memoryCount - 1} more` : ""),
    ]),
  );
}
