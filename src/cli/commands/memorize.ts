import { isatty } from "node:tty";

import { defineCommand } from "citty";

import { describe } from "../../ops/memories/describe";
import { memorize, MemorizeInput } from "../../ops/memories/memorize";
import { summariseMemorized } from "../../ops/memories/report";
import { openCommandApp } from "../app";
import { valuesOf } from "../arguments";
import { isGlobal, JSON_FLAG, SCOPE_FLAGS, TAG_FILTER } from "../memory-arguments";
import { memoryJson } from "../memory-json";
import { printJson } from "../output";
import { readPipedContent } from "../read-content";
import { tellChange } from "../tell-change";

export default defineCommand({
  meta: { description: "Store a fact" },
  args: {
    mnemonic: { type: "positional", description: "A short title" },
    content: {
      type: "positional",
      required: false,
      description: "The fact; without it, or as -, standard input",
    },
    tag: { ...TAG_FILTER, description: "A tag; may be repeated" },
    ...SCOPE_FLAGS,
    pin: { type: "boolean", description: "Give it to every session at its start" },
    json: JSON_FLAG,
  },
  async run({ args, rawArgs }) {
    const piped = args.content === "-" || (args.content === undefined && !isatty(0));
    const content = piped ? await readPipedContent() : (args.content ?? "");
    const input = MemorizeInput.parse({
      mnemonic: args.mnemonic,
      content,
      tags: valuesOf(rawArgs, "tag"),
      global: isGlobal(args),
      pinned: args.pin,
    });
    using app = openCommandApp();
    const stored = await memorize(app, input);
    if (args.json) printJson(memoryJson(describe(app, stored.memory)));
    await tellChange(app, stored, summariseMemorized(stored));
  },
});
