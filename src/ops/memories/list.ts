import * as z from "zod";

import { pageOfMemories } from "../../store/memories";
import type { App } from "../app";
import { describe, type Described } from "./describe";
import { Names } from "./inputs";
import { visibleOwners } from "./reach";

export const ListInput = z.object({
  tags: Names,
  all: z.boolean().default(false),
  archived: z.boolean().default(false),
  pinned: z.boolean().optional(),
  team: z.boolean().optional(),
  sort: z.enum(["updated", "created", "title", "rating"]).default("updated"),
  limit: z.coerce.number().int().min(1).default(50),
  offset: z.coerce.number().int().min(0).default(0),
});

export function listMemories(
  app: App,
  input: z.output<typeof ListInput>,
): { memories: Described[]; total: number } {
  const owners = visibleOwners(app, input.all);
  const { memories, total } = pageOfMemories(app.db, { ...input, owners });
  return { memories: memories.map((memory) => describe(app, memory, owners)), total };
}
