import { existsSync } from "node:fs";

import { defineCommand } from "citty";

import { UserError } from "../../base/errors";
import { type Paths, resolvePaths } from "../../base/paths";
import { type ConnectionPlan, isWrite } from "../../ops/setup/connections";
import { storePaths } from "../../ops/setup/targets";
import { dataPaths, previewUninstall, purge, uninstall } from "../../ops/setup/uninstall";
import { MANY } from "../arguments";
import { confirm } from "../confirm";
import { bold, hasTerminal, print, tell } from "../output";
import { renderChanges, shortPath } from "../render-connections";

export default defineCommand({
  meta: { description: "Disconnect your agents, and keep the data" },
  args: {
    agent: { type: "positional", required: false, valueHint: MANY, description: "By default, all of them" },
    purge: { type: "boolean", description: "Also delete all sessions, memories, backups and settings" },
    "dry-run": { type: "boolean", description: "Say what would change" },
    yes: { type: "boolean", alias: "y", description: "Do not ask before --purge, even on a terminal" },
  },
  async run({ args }) {
    if (args.purge && args._.length > 0) {
      throw new UserError("All agents share one store, so --purge takes no agent.", {
        remedy: "Leave out either the name or --purge.",
      });
    }
    const paths = pathsDespiteSettings();
    const preview = await previewUninstall(paths, args._);
    if (args["dry-run"]) {
      printConnections(preview, "planned");
      if (args.purge) for (const path of dataPaths(paths)) print(`Would delete ${shortPath(path)}`);
      return print("Nothing was changed.");
    }
    const question = `Delete all of keepsake's data in ${shortPath(paths.home)}? It is the only copy of old sessions.`;
    if (args.purge && hasTerminal() && !(await confirm(question, args.yes)))
      return tell("Nothing was changed.");

    const { connections, isComplete, left } = await uninstall(paths, args._);
    printConnections(connections, "done");
    for (const path of new Set([...left, ...(args.purge ? purge(paths) : [])]))
      tell(`Left ${shortPath(path)}`);
    if (args.purge) print("Deleted keepsake's data.");
    else if (isComplete && existsSync(paths.database)) {
      print(`Your data stays in ${shortPath(paths.home)}; \`keepsake uninstall --purge\` deletes it.`);
    }
  },
});

/** A broken keepsake.toml must not keep anyone from leaving. */
function pathsDespiteSettings(): Paths {
  try {
    return storePaths(process.cwd());
  } catch {
    return resolvePaths();
  }
}

function printConnections(connections: ConnectionPlan[], tense: "planned" | "done"): void {
  const touched = connections.filter(({ changes }) => changes.some(isWrite));
  if (touched.length === 0) print("No agent was connected by `keepsake install`.");
  for (const connection of touched) {
    print(`${tense === "done" ? "Disconnected" : "Would disconnect"} ${bold(connection.agent.label)}:`);
    print(renderChanges(connection, tense));
  }
}
