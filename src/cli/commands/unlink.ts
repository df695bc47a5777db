import { defineCommand } from "citty";

import { unlink, UnlinkInput } from "../../ops/memories/link";
import { nameOf } from "../../ops/memories/report";
import { openCommandApp } from "../app";
import { MEMORY } from "../memory-arguments";
import { tellChange } from "../tell-change";

export default defineCommand({
  meta: { description: "Remove the links between two memories" },
  args: {
    source: MEMORY,
    target: MEMORY,
    "link-type": { type: "string", alias: "t", valueHint: "TYPE", description: "Only links of this type" },
  },
  async run({ args }) {
    using app = openCommandApp();
    const unlinked = unlink(app, UnlinkInput.parse({ ...args, link_type: args["link-type"] }));
    const names = unlinked.memories.map(nameOf).join(" and ");
    await tellChange(app, unlinked, unlinked.change ? `Unlinked ${names}.` : `${names} have no such link.`);
  },
});
