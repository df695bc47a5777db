import * as z from "zod";

import type { App } from "../ops/app";

export interface Route<Schema extends z.ZodObject = z.ZodObject, Reply = unknown> {
  schema: Schema;
  run(app: App, input: z.output<Schema>): Reply | Promise<Reply>;
}

/** The input is gathered from the path, the query and the body. `app` stands in the project that was asked for. */
export function route<Schema extends z.ZodObject, Reply>(
  schema: Schema,
  run: (app: App, input: z.output<Schema>) => Reply | Promise<Reply>,
): Route<Schema, Reply> {
  return { schema, run };
}

export const NoInput = z.object({});
export const ById = z.object({ id: z.string().min(1) });
export const Everywhere = z.object({ all: z.boolean().default(false) });

export const Paged = z.object({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  offset: z.coerce.number().int().min(0).default(0),
});

export interface Page<Item> {
  items: Item[];
  total: number;
}

export function pageOf<Item>(items: readonly Item[], { limit, offset }: z.output<typeof Paged>): Page<Item> {
  return { items: items.slice(offset, offset + limit), total: items.length };
}
