import { defineCommand } from "citty";

import { archive, ArchiveInput } from "../../ops/memories/mark";
import { nameOf } from "../../ops/memories/report";
import { openCommandApp } from "../app";
import { MEMORY } from "../memory-arguments";
import { tellChange } from "../tell-change";

export default defineCommand({
  meta: { description: "Hide a memory without erasing it" },
  args: {
    mnemonic: MEMORY,
    restore: { type: "boolean", description: "Bring it back" },
  },
  async run({ args }) {
    using app = openCommandApp();
    const changed = archive(app, ArchiveInput.parse(args));
    const memory = changed.memories[0]!;
    await tellChange(app, changed, `${nameOf(memory)} is ${memory.status}.`);
  },
});
