import { defineCommand } from "citty";

import { counted } from "../../base/wording";
import { renameTag, RenameTagInput } from "../../ops/memories/rename-tag";
import { openCommandApp } from "../app";
import { tellChange } from "../tell-change";

export default defineCommand({
  meta: { description: "Rename a tag on every memory here" },
  args: {
    old: { type: "positional", description: "The tag as it is" },
    new: { type: "positional", description: "Its new name" },
  },
  async run({ args }) {
    using app = openCommandApp();
    const renamed = renameTag(app, RenameTagInput.parse({ old_tag: args.old, new_tag: args.new }));
    await tellChange(
      app,
      renamed,
      `Renamed the tag on ${counted(renamed.memories.length, "memory", "memories")}.`,
    );
  },
});
