import * as z from "zod";

import { UserError } from "../../base/errors";
import type { Caller, Memory, MemoryText } from "../../base/memory";
import { memoriesLinkingTo } from "../../store/memories";
import type { App } from "../app";
import { type Changed, changeMemories, revise } from "./change";
import { Reference } from "./inputs";
import { requireActive } from "./reach";
import { prepareText } from "./text";

export const MergeInput = z.object({ keep: Reference, discard: Reference });

/** Gives the kept memory, then the discarded one, then those whose links moved. */
export function merge(app: App, input: z.output<typeof MergeInput>, caller: Caller = "person"): Changed {
  return changeMemories(app, "merge", caller, () => {
    const { keep, discard, text } = previewMerge(app, input, caller);
    const merged = {
      ...text,
      pinned: keep.pinned || discard.pinned,
      usefulCount: keep.usefulCount + discard.usefulCount,
      notUsefulCount: keep.notUsefulCount + discard.notUsefulCount,
      links: [...keep.links, ...discard.links].filter((link) => link.targetId !== discard.id),
    };
    const moved = memoriesLinkingTo(app.db, discard.id)
      .filter((other) => other.id !== keep.id)
      .map((other) => {
        const links = other.links.map((link) =>
          link.targetId === discard.id ? { ...link, targetId: keep.id } : link,
        );
        return revise(other, { links });
      });
    return [revise(keep, merged), revise(discard, { status: "merged" }), ...moved];
  });
}

export function previewMerge(
  app: App,
  input: z.output<typeof MergeInput>,
  caller: Caller = "person",
): { keep: Memory; discard: Memory; text: MemoryText } {
  const keep = requireActive(app, input.keep, caller);
  const discard = requireActive(app, input.discard, caller);
  if (keep.id === discard.id) {
    throw new UserError("A memory cannot be merged with itself.", { remedy: "Name two different memories." });
  }
  if (keep.ownerId !== discard.ownerId) {
    throw new UserError("Those two do not belong to the same project, so a merge would carry text across.", {
      remedy: "Link them, or move one first with `keepsake edit ID --global` or `--project`.",
    });
  }
  if (keep.team !== discard.team) {
    throw new UserError(
      "Only one of those two is shared, so a merge would mix the team's words with yours.",
      {
        remedy: "Archive or link one of them, or share both with `keepsake team share` first.",
      },
    );
  }
  const text = prepareText(app.redact, {
    title: keep.title,
    content: [...new Set([keep.content, discard.content])].join("\n\n"),
    aliases: [...keep.aliases, discard.title, ...discard.aliases],
    tags: [...keep.tags, ...discard.tags],
  });
  return { keep, discard, text };
}
