import * as z from "zod";

import { UserError } from "../../base/errors";
import { type Caller, type Memory, nameKey, shortId } from "../../base/memory";
import type { App } from "../app";
import { type Changed, changeMemories, revise } from "./change";
import { Names, Reference } from "./inputs";
import { ownerFor, requireActive } from "./reach";
import { prepareText } from "./text";

export const EditInput = z.object({
  mnemonic: Reference,
  new_mnemonic: z.string().optional(),
  content: z.string().optional(),
  add_tags: Names,
  remove_tags: Names,
  add_mnemonics: Names.describe("Aliases"),
  remove_mnemonics: Names,
  /** These two replace the whole list. */
  tags: z.array(z.string()).optional(),
  aliases: z.array(z.string()).optional(),
  /** Moves it to the global memories, or from there into this project. */
  global: z.boolean().optional(),
  /** The version that the edit is based on. */
  version: z.number().int().optional(),
});

/** Carries the memory as it is now, so that a door can show both texts. */
export class StaleEditError extends UserError {
  readonly current: Memory;

  constructor(current: Memory, basedOn: number) {
    super(`The memory ${shortId(current)} is now at version ${current.version}, not ${basedOn}.`, {
      remedy: "Read it again, and make the edit on what it says now.",
    });
    this.current = current;
  }
}

export interface Edited extends Changed {
  /** Whether a secret was masked or private text dropped. */
  redacted: boolean;
}

export function edit(app: App, input: z.output<typeof EditInput>, caller: Caller = "person"): Edited {
  const changed = changeMemories(app, "edit", caller, () => {
    const memory = requireActive(app, input.mnemonic, caller);
    if (input.version !== undefined && input.version !== memory.version) {
      throw new StaleEditError(memory, input.version);
    }
    const names = [input.new_mnemonic ?? memory.title, ...(input.aliases ?? memory.aliases)];
    // Without its title, a memory goes by its first alias.
    const [title = "", ...aliases] = amend(names, input.add_mnemonics, input.remove_mnemonics);
    const tags = amend(input.tags ?? memory.tags, input.add_tags, input.remove_tags);
    const text = prepareText(app.redact, { title, aliases, tags, content: input.content ?? memory.content });
    if (memory.content && !text.content) {
      throw new UserError("The new content is empty, or all private.", {
        remedy: "Leave it out to keep the text, or `archive` the memory to hide it.",
      });
    }
    const ownerId = input.global === undefined ? memory.ownerId : ownerFor(app, input.global);
    if (memory.team && ownerId !== memory.ownerId) {
      throw new UserError("A shared memory belongs to its repository.", {
        remedy: `Make it your own first: keepsake team unshare ${shortId(memory)}`,
      });
    }
    return [revise(memory, { ...text, ownerId }, caller)];
  });
  const redacted = [input.new_mnemonic, input.content].some((typed) => typed && app.redact(typed) !== typed);
  return { ...changed, redacted };
}

function amend(names: readonly string[], added: readonly string[], removed: readonly string[]): string[] {
  const removedKeys = new Set(removed.map(nameKey));
  return [...names.filter((name) => !removedKeys.has(nameKey(name))), ...added];
}
