import { defineCommand } from "citty";

import { formatDay } from "../../base/dates";
import { shortId } from "../../base/memory";
import { oneLine } from "../../base/wording";
import { labelsOf } from "../../ops/memories/describe";
import { ListInput, listMemories } from "../../ops/memories/list";
import { openCommandApp } from "../app";
import { valuesOf } from "../arguments";
import { ALL, JSON_FLAG, TAG_FILTER } from "../memory-arguments";
import { memoryJson } from "../memory-json";
import { cyan, dim, print, printJson, renderColumns, tell } from "../output";

export default defineCommand({
  meta: { description: "List memories, latest first" },
  args: {
    tag: TAG_FILTER,
    pinned: { type: "boolean", description: "Only pinned ones" },
    archived: { type: "boolean", description: "Those that are archived, merged away or undone" },
    sort: { type: "string", valueHint: "BY", description: "updated (the default), created, title or rating" },
    limit: { type: "string", alias: "l", valueHint: "N", description: "How many to show (50)" },
    offset: { type: "string", valueHint: "N", description: "How many to pass over" },
    all: ALL,
    json: JSON_FLAG,
  },
  run({ args, rawArgs }) {
    const input = ListInput.parse({ ...args, tags: valuesOf(rawArgs, "tag") });
    using app = openCommandApp();
    const { memories, total } = listMemories(app, input);
    if (args.json) return printJson(memories.map(memoryJson));
    if (memories.length === 0)
      return tell("No memories found. Store one with `keepsake memorize TITLE CONTENT`.");
    const rows = memories.map((memory) => [
      cyan(shortId(memory)),
      dim(formatDay(memory.updatedAtMs)),
      dim(memory.scope),
      oneLine(memory.title, 60),
      dim(
        [
          ...(memory.pinned ? ["pinned"] : []),
          ...labelsOf(memory),
          ...memory.tags.map((tag) => `#${tag}`),
        ].join(" "),
      ),
    ]);
    print(renderColumns(rows));
    const shown = input.offset + memories.length;
    if (shown < total) tell(`${total - shown} more: add --offset ${shown}.`);
  },
});
