import { defineCommand } from "citty";

import { merge, MergeInput } from "../../ops/memories/merge";
import { nameOf } from "../../ops/memories/report";
import { openCommandApp } from "../app";
import { MEMORY } from "../memory-arguments";
import { tellChange } from "../tell-change";

export default defineCommand({
  meta: { description: "Join two memories into one" },
  args: {
    keep: { ...MEMORY, description: "The memory that stays" },
    discard: { ...MEMORY, description: "The one whose text, names, tags and links are added to it" },
  },
  async run({ args }) {
    using app = openCommandApp();
    const merged = merge(app, MergeInput.parse(args));
    const [keep, discard] = merged.memories.map(nameOf);
    await tellChange(app, merged, `Merged ${discard} into ${keep}.`);
  },
});
