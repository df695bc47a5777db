import * as z from "zod";

import { UserError } from "../../base/errors";
import { type Caller, LINK_TYPES, type Memory, shortId } from "../../base/memory";
import { memoryById } from "../../store/memories";
import type { App } from "../app";
import { type Changed, changeMemories, revise } from "./change";
import { Reference } from "./inputs";
import { requireActive, requireMemory } from "./reach";

export const LinkInput = z.object({
  source: Reference,
  target: Reference,
  link_type: z.enum(LINK_TYPES).default("related"),
});

export const UnlinkInput = LinkInput.extend({ link_type: z.enum(LINK_TYPES).optional() });

/** Gives the source, then the target. */
export function link(app: App, input: z.output<typeof LinkInput>, caller: Caller = "person"): Changed {
  return changeMemories(app, "link", caller, () => {
    const source = requireActive(app, input.source, caller);
    const target = requireActive(app, input.target, caller);
    if (source.id === target.id) {
      throw new UserError("A memory cannot be linked to itself.", { remedy: "Name two different memories." });
    }
    if (input.link_type === "supersedes" && supersedes(app, target, source.id)) {
      throw new UserError(`${shortId(target)} already supersedes ${shortId(source)}.`, {
        remedy: "The newer memory is the source. To turn the link round, unlink them first.",
      });
    }
    const added = { targetId: target.id, type: input.link_type, atMs: Date.now() };
    return [revise(source, { links: [...source.links, added] }), revise(target, {})];
  });
}

/** Removes the links between the two, in either direction: those of one type, or all. */
export function unlink(app: App, input: z.output<typeof UnlinkInput>, caller: Caller = "person"): Changed {
  return changeMemories(app, "unlink", caller, () => {
    const ends = [input.source, input.target].map((reference) => requireMemory(app, reference, caller));
    return ends.map((memory, at) => {
      const links = memory.links.filter(
        ({ targetId, type }) => targetId !== ends[1 - at]!.id || type !== (input.link_type ?? type),
      );
      return revise(memory, { links });
    });
  });
}

/** Directly, or through others. */
function supersedes(app: App, newer: Memory, olderId: string): boolean {
  const reached = new Set([newer.id]);
  for (const id of reached) {
    for (const { targetId, type } of memoryById(app.db, id)?.links ?? []) {
      if (type === "supersedes") reached.add(targetId);
    }
  }
  return reached.has(olderId);
}
