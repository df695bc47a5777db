import { defineCommand } from "citty";

import { openMemory } from "../../ops/memories/describe";
import { linkWords, nameOf } from "../../ops/memories/report";
import { openCommandApp } from "../app";
import { JSON_FLAG, MEMORY } from "../memory-arguments";
import { linksJson } from "../memory-json";
import { print, printJson, tell } from "../output";

export default defineCommand({
  meta: { description: "Show a memory's links" },
  args: {
    mnemonic: MEMORY,
    json: JSON_FLAG,
  },
  run({ args }) {
    using app = openCommandApp();
    const memory = openMemory(app, args.mnemonic);
    if (args.json) printJson(linksJson(memory));
    else if (memory.linked.length > 0) print(memory.linked.map(linkWords).join("\n"));
    else tell(`${nameOf(memory)} has no links.`);
  },
});
