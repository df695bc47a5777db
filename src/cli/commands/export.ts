import { defineCommand } from "citty";

import { UserError } from "../../base/errors";
import { isBackupFolder } from "../../ops/backup/folder";
import { ExportInput, exportMemories } from "../../ops/memories/export";
import { summariseExport } from "../../ops/memories/report";
import { openCommandApp } from "../app";
import { valuesOf } from "../arguments";
import { exportBackup } from "../backup";
import { JSON_FLAG, TAG_FILTER } from "../memory-arguments";
import { printJson, tell } from "../output";

export default defineCommand({
  meta: { description: "Write memories as Markdown files, or back up whole projects" },
  args: {
    dir: { type: "positional", description: "The folder to write to" },
    tag: TAG_FILTER,
    projects: { type: "boolean", description: "Back up this project, sessions included" },
    all: { type: "boolean", description: "Back up every project" },
    json: JSON_FLAG,
  },
  async run({ args, rawArgs }) {
    const input = ExportInput.parse({ directory: args.dir, tags: valuesOf(rawArgs, "tag") });
    using app = openCommandApp();
    if (args.projects || args.all || isBackupFolder(app.cwd, input.directory)) {
      if (input.tags.length === 0) return await exportBackup(app, input.directory, args);
      throw new UserError("A backup holds whole projects.", { remedy: "Leave out --tag." });
    }
    const exported = exportMemories(app, input);
    if (args.json) printJson(exported);
    else tell(summariseExport(exported));
    if (exported.kept.length > 0) process.exitCode = 1;
  },
});
