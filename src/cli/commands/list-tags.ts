import { defineCommand } from "citty";

import { listTags } from "../../ops/memories/list-tags";
import { openCommandApp } from "../app";
import { ALL, JSON_FLAG } from "../memory-arguments";
import { print, printJson, tell } from "../output";

export default defineCommand({
  meta: { description: "List the tags in use, commonest first" },
  args: {
    all: ALL,
    json: JSON_FLAG,
  },
  run({ args }) {
    using app = openCommandApp();
    const tags = listTags(app, args.all);
    if (args.json) printJson(tags);
    else if (tags.length > 0) print(tags.map(({ tag, count }) => `${tag} (${count})`).join("\n"));
    else tell("No memory has a tag.");
  },
});
