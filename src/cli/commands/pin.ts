import { defineCommand } from "citty";

import { pin, PinInput } from "../../ops/memories/mark";
import { nameOf } from "../../ops/memories/report";
import { openCommandApp } from "../app";
import { MEMORY } from "../memory-arguments";
import { tellChange } from "../tell-change";

export default defineCommand({
  meta: { description: "Give a memory to every session at its start" },
  args: {
    mnemonic: MEMORY,
  },
  async run({ args }) {
    using app = openCommandApp();
    const changed = pin(app, PinInput.parse({ mnemonic: args.mnemonic, pinned: true }));
    await tellChange(app, changed, `${nameOf(changed.memories[0]!)} opens every session.`);
  },
});
