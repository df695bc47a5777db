import { defineCommand } from "citty";

import { ExportInput, exportMemories } from "../../ops/memories/export";
import { summariseExport } from "../../ops/memories/report";
import { openCommandApp } from "../app";
import { valuesOf } from "../arguments";
import { JSON_FLAG, TAG_FILTER } from "../memory-arguments";
import { printJson, tell } from "../output";

export default defineCommand({
  meta: { description: "Write memories as Markdown files" },
  args: {
    dir: { type: "positional", description: "The folder to write to" },
    tag: TAG_FILTER,
    json: JSON_FLAG,
  },
  run({ args, rawArgs }) {
    using app = openCommandApp();
    const exported = exportMemories(
      app,
      ExportInput.parse({ directory: args.dir, tags: valuesOf(rawArgs, "tag") }),
    );
    if (args.json) printJson(exported);
    else tell(summariseExport(exported));
    if (exported.kept.length > 0) process.exitCode = 1;
  },
});
