import { defineCommand } from "citty";

import { UserError } from "../../base/errors";
import { parallelEmbedder } from "../../embed/parallel-embedder";
import { isBackupFolder } from "../../ops/backup/folder";
import { ImportInput, importPath } from "../../ops/memories/import";
import { summariseImport } from "../../ops/memories/report";
import { embedMemories } from "../../ops/memories/vectors";
import { openCommandApp } from "../app";
import { importBackup } from "../backup";
import { isGlobal, JSON_FLAG, SCOPE_FLAGS } from "../memory-arguments";
import { printJson } from "../output";
import { progressBar } from "../progress";
import { tellChange } from "../tell-change";

export default defineCommand({
  meta: { description: "Read Markdown files, a backup, a trivia.db or a .recall folder" },
  args: {
    path: { type: "positional", description: "The folder or file, which is only read" },
    "dry-run": { type: "boolean", description: "Say what would change" },
    ...SCOPE_FLAGS,
    yes: { type: "boolean", alias: "y", description: "Erase what another machine forgot, without asking" },
    json: JSON_FLAG,
  },
  async run({ args }) {
    const input = ImportInput.parse({
      directory: args.path,
      dry_run: args["dry-run"],
      global: isGlobal(args),
    });
    using app = openCommandApp({ embedder: parallelEmbedder });
    if (isBackupFolder(app.cwd, input.directory)) {
      if (input.global === undefined) return await importBackup(app, input.directory, args);
      throw new UserError("A backup says itself where each memory belongs.", {
        remedy: "Leave out --global and --project.",
      });
    }
    const report = await importPath(app, input);
    if (report.change) {
      using bar = progressBar();
      await embedMemories(app, (done, total) => bar.show({ step: "embedding", done, total }));
    }
    if (args.json) printJson(report);
    await tellChange(app, report, summariseImport(report));
  },
});
