import { defineCommand } from "citty";

import { edit, EditInput } from "../../ops/memories/edit";
import { summariseEdited } from "../../ops/memories/report";
import { openCommandApp } from "../app";
import { valuesOf } from "../arguments";
import { isGlobal, MEMORY, SCOPE_FLAGS } from "../memory-arguments";
import { readPipedContent } from "../read-content";
import { tellChange } from "../tell-change";

export default defineCommand({
  meta: { description: "Change a memory's text, names or tags" },
  args: {
    mnemonic: MEMORY,
    content: { type: "positional", required: false, description: "The new content; - reads standard input" },
    title: { type: "string", valueHint: "TITLE", description: "A new title" },
    "add-tag": { type: "string", valueHint: "TAG", description: "A tag to add; may be repeated" },
    "remove-tag": { type: "string", valueHint: "TAG", description: "A tag to take off; may be repeated" },
    "add-alias": {
      type: "string",
      valueHint: "NAME",
      description: "Another name to find it by; may be repeated",
    },
    "remove-alias": { type: "string", valueHint: "NAME", description: "A name to take off; may be repeated" },
    ...SCOPE_FLAGS,
    "if-version": {
      type: "string",
      valueHint: "N",
      description: "Refuse unless it is still at this version",
    },
  },
  async run({ args, rawArgs }) {
    const input = EditInput.parse({
      mnemonic: args.mnemonic,
      content: args.content === "-" ? await readPipedContent() : args.content,
      new_mnemonic: args.title,
      add_tags: valuesOf(rawArgs, "add-tag"),
      remove_tags: valuesOf(rawArgs, "remove-tag"),
      add_mnemonics: valuesOf(rawArgs, "add-alias"),
      remove_mnemonics: valuesOf(rawArgs, "remove-alias"),
      global: isGlobal(args),
      version: args["if-version"] === undefined ? undefined : Number(args["if-version"]),
    });
    using app = openCommandApp();
    const edited = edit(app, input);
    const help = edited.change ? "" : " See `keepsake edit --help`.";
    await tellChange(app, edited, summariseEdited(edited) + help);
  },
});
