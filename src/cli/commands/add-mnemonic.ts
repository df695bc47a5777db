import { defineCommand } from "citty";

import { edit, EditInput } from "../../ops/memories/edit";
import { nameOf } from "../../ops/memories/report";
import { openCommandApp } from "../app";
import { MEMORY } from "../memory-arguments";
import { tellChange } from "../tell-change";

export default defineCommand({
  meta: { description: "Give a memory another name" },
  args: {
    title: MEMORY,
    alias: { type: "positional", description: "The other name" },
  },
  async run({ args }) {
    using app = openCommandApp();
    const edited = edit(app, EditInput.parse({ mnemonic: args.title, add_mnemonics: [args.alias] }));
    const state = edited.change ? "has that name now" : "already has that name";
    await tellChange(app, edited, `${nameOf(edited.memories[0]!)} ${state}.`);
  },
});
