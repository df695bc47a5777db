import { defineCommand } from "citty";

import { edit, EditInput } from "../../ops/memories/edit";
import { nameOf } from "../../ops/memories/report";
import { openCommandApp } from "../app";
import { MEMORY } from "../memory-arguments";
import { tellChange } from "../tell-change";

export default defineCommand({
  meta: { description: "Take away one of a memory's names" },
  args: {
    title: MEMORY,
    alias: { type: "positional", description: "The other name" },
  },
  async run({ args }) {
    using app = openCommandApp();
    const edited = edit(app, EditInput.parse({ mnemonic: args.title, remove_mnemonics: [args.alias] }));
    const state = edited.change ? "no longer has that name" : "has no such name";
    await tellChange(app, edited, `${nameOf(edited.memories[0]!)} ${state}.`);
  },
});
