/** Rating, pinning and archiving, which leave the text alone. */
import * as z from "zod";

import { UserError } from "../../base/errors";
import type { Caller } from "../../base/memory";
import type { App } from "../app";
import { isHitId, rateHit } from "../injections/rate-hit";
import { type Changed, changeMemories, revise } from "./change";
import { Names, Reference } from "./inputs";
import { findMemory, requireActive, requireMemory } from "./reach";
import { freeOfClashes } from "./upkeep";

export const RateInput = z.object({ mnemonic: Reference.optional(), mnemonics: Names, useful: z.boolean() });
export const PinInput = z.object({ mnemonic: Reference, pinned: z.boolean().default(true) });
export const ArchiveInput = z.object({
  mnemonic: Reference,
  restore: z.boolean().default(false).describe("Bring it back"),
});

/** Rates the memories, and the hits of other kinds, that it finds. It fails only when it finds none. */
export function rate(
  app: App,
  input: z.output<typeof RateInput>,
  caller: Caller = "person",
): Changed & { hits: string[]; unknown: string[] } {
  const named = input.mnemonic ? [input.mnemonic, ...input.mnemonics] : input.mnemonics;
  if (named.length === 0) {
    throw new UserError("No memory was named.", { remedy: "Give `mnemonic` or `mnemonics`." });
  }
  const hits = named.filter((reference) => isHitId(reference) && !findMemory(app, reference, caller));
  const references = named.filter((reference) => !hits.includes(reference));
  let unknown: string[] = [];
  const changed = changeMemories(app, "rate", caller, () => {
    for (const id of hits) rateHit(app, id, input.useful);
    const found = references.map((reference) => findMemory(app, reference, caller));
    unknown = references.filter((_, at) => !found[at]);
    if (unknown.length === named.length) requireMemory(app, references[0]!, caller);
    const counter = input.useful ? "usefulCount" : "notUsefulCount";
    const distinct = new Map(found.flatMap((memory) => (memory ? [[memory.id, memory] as const] : [])));
    return [...distinct.values()].map((before) => ({
      before,
      after: { ...before, [counter]: before[counter] + 1 },
    }));
  });
  return { ...changed, hits, unknown };
}

export function pin(app: App, input: z.output<typeof PinInput>): Changed {
  return changeMemories(app, input.pinned ? "pin" : "unpin", "person", () => [
    revise(requireActive(app, input.mnemonic), { pinned: input.pinned }),
  ]);
}

/** Restoring also brings back a memory that was merged away or undone. */
export function archive(app: App, input: z.output<typeof ArchiveInput>, caller: Caller = "person"): Changed {
  return changeMemories(app, input.restore ? "unarchive" : "archive", caller, () => {
    const memory = requireMemory(app, input.mnemonic, caller);
    if ((memory.status === "active") === input.restore) return [revise(memory, {})];
    if (!input.restore) return [revise(memory, { status: "archived" })];
    return [revise(memory, freeOfClashes(app.db, { ...memory, status: "active" }))];
  });
}
