import { defineCommand } from "citty";

import { link, LinkInput } from "../../ops/memories/link";
import { nameOf } from "../../ops/memories/report";
import { openCommandApp } from "../app";
import { MEMORY } from "../memory-arguments";
import { tellChange } from "../tell-change";

export default defineCommand({
  meta: { description: "Link two memories" },
  args: {
    source: MEMORY,
    target: MEMORY,
    "link-type": {
      type: "string",
      alias: "t",
      valueHint: "TYPE",
      description: "related (the default), supersedes or derived_from",
    },
  },
  async run({ args }) {
    const input = LinkInput.parse({ ...args, link_type: args["link-type"] });
    using app = openCommandApp();
    const linked = link(app, input);
    const [source, target] = linked.memories.map(nameOf);
    await tellChange(app, linked, `Linked ${source} to ${target} as ${input.link_type}.`);
  },
});
