import { defineCommand } from "citty";

import { UserError } from "../../base/errors";
import { rate, RateInput } from "../../ops/memories/mark";
import { nameOf } from "../../ops/memories/report";
import { openCommandApp } from "../app";
import { MEMORY } from "../memory-arguments";
import { tell } from "../output";
import { tellChange } from "../tell-change";

export default defineCommand({
  meta: { description: "Say whether a memory or a hit was useful" },
  args: {
    mnemonic: { ...MEMORY, description: "A memory's title, alias or id, or a hit's id" },
    useful: { type: "boolean", description: "Rank it higher" },
    "not-useful": { type: "boolean", description: "Rank it lower, and stop injecting it" },
  },
  async run({ args }) {
    const useful = Boolean(args.useful);
    if (useful === Boolean(args["not-useful"])) {
      throw new UserError("A rating is either useful or not.", { remedy: "Give --useful or --not-useful." });
    }
    using app = openCommandApp();
    const rated = rate(app, RateInput.parse({ mnemonic: args.mnemonic, useful }));
    const [memory] = rated.memories;
    if (!memory)
      return tell(`${args.mnemonic} ${useful ? "may be injected again" : "will no longer be injected"}.`);
    await tellChange(app, rated, `Rated ${nameOf(memory)} as ${useful ? "useful" : "not useful"}.`);
  },
});
