import * as z from "zod";

import { UserError } from "../../base/errors";
import { type Caller, distinctLinks, type Link, type Memory } from "../../base/memory";
import { GLOBAL_OWNER } from "../../base/passage";
import { DUPLICATE_COSINE } from "../../rank/likeness";
import { memoryByName } from "../../store/memories";
import { type App, requireWritable } from "../app";
import { changeMemories, newMemory, revise } from "./change";
import { Names } from "./inputs";
import { findNeighbours, type Neighbour } from "./neighbours";
import { ownerFor, ownerName } from "./reach";
import { prepareText } from "./text";

const MOST_AUTOMATIC_LINKS = 3;

export const MemorizeInput = z.object({
  mnemonic: z.string().describe("Short title"),
  content: z.string(),
  tags: Names,
  global: z.boolean().optional().describe("For every project; only if the user asks"),
  pinned: z.boolean().optional(),
});

export interface Memorized {
  memory: Memory;
  outcome: "created" | "updated" | "unchanged";
  change?: string;
  /** `global`, or the project's name. */
  scope: string;
  /** Whether a secret was masked or private text dropped. */
  redacted: boolean;
  /** The global memory of the same name, which the new one supersedes in this project. */
  shadowed?: Memory;
  linked: Memory[];
  /** They say nearly the same. Nothing is merged unasked. */
  duplicates: Memory[];
}

/** Under a title or alias that is taken, it stores a new version. Without tags, that version keeps the old ones. */
export async function memorize(
  app: App,
  input: z.output<typeof MemorizeInput>,
  caller: Caller = "person",
): Promise<Memorized> {
  requireWritable(app);
  const tags = [...app.settings["memorize.tags"], ...input.tags];
  const text = prepareText(app.redact, { title: input.mnemonic, content: input.content, aliases: [], tags });
  if (!text.content) {
    throw new UserError("There is nothing to remember: the content is empty, or all private.", {
      remedy: "Give the fact itself after the title.",
    });
  }
  const ownerId = ownerFor(app, input.global);
  const found = await findNeighbours(app, text, [...new Set([ownerId, GLOBAL_OWNER])]);

  let existing: Memory | undefined;
  let shadowed: Memory | undefined;
  let linked: Memory[] = [];
  const others = (): Neighbour[] =>
    found.filter((near) => ![existing?.id, shadowed?.id].includes(near.memory.id));
  const { memories, change } = changeMemories(app, "memorize", caller, () => {
    existing = memoryByName(app.db, ownerId, text.title);
    const pinned = input.pinned ?? existing?.pinned ?? false;
    if (existing) {
      const kept = input.tags.length > 0 ? tags : [...existing.tags, ...tags];
      const revised = prepareText(app.redact, { ...existing, content: text.content, tags: kept });
      return [revise(existing, { ...revised, pinned }, caller)];
    }
    const draft = newMemory(text, ownerId, caller);
    shadowed = memoryByName(app.db, GLOBAL_OWNER, text.title);
    linked = others()
      .slice(0, MOST_AUTOMATIC_LINKS)
      .map(({ memory }) => memory);
    const links = linked.map(({ id }): Link => ({ targetId: id, type: "related", atMs: draft.createdAtMs }));
    if (shadowed) links.push({ targetId: shadowed.id, type: "supersedes", atMs: draft.createdAtMs });
    return [{ after: { ...draft, pinned, links: distinctLinks(draft.id, links) } }];
  });
  const memory = memories[0]!;
  return {
    memory,
    outcome: existing ? (change ? "updated" : "unchanged") : "created",
    change,
    scope: ownerName(app, ownerId),
    redacted: [input.mnemonic, input.content].some((typed) => app.redact(typed) !== typed),
    shadowed,
    linked,
    duplicates: others()
      .filter((near) => near.cosine >= DUPLICATE_COSINE)
      .map((near) => near.memory),
  };
}
