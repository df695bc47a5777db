import * as z from "zod";

import { UserError } from "../../base/errors";
import { type Caller, nameKey } from "../../base/memory";
import { memoryByRowId, taggedRowIds } from "../../store/memories";
import type { App } from "../app";
import { type Changed, changeMemories, revise } from "./change";
import { visibleOwners } from "./reach";
import { prepareText } from "./text";

export const RenameTagInput = z.object({ old_tag: z.string(), new_tag: z.string().trim().min(1) });

export function renameTag(
  app: App,
  input: z.output<typeof RenameTagInput>,
  caller: Caller = "person",
): Changed {
  return changeMemories(app, "rename-tag", caller, () => {
    const rowIds = taggedRowIds(app.db, visibleOwners(app), [input.old_tag]);
    if (rowIds.length === 0) {
      throw new UserError("No memory here has that tag.", { remedy: "See `list-tags` for those in use." });
    }
    return rowIds.map((rowId) => {
      const memory = memoryByRowId(app.db, rowId)!;
      const tags = memory.tags.map((tag) => (nameKey(tag) === nameKey(input.old_tag) ? input.new_tag : tag));
      return revise(memory, prepareText(app.redact, { ...memory, tags }));
    });
  });
}
