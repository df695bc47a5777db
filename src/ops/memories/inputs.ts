/** Fields that several operations take. Their descriptions reach the model, so every word costs. */
import * as z from "zod";

/** A title, an alias, or an id or the start of one. */
export const Reference = z.string().trim().min(1);

export const Names = z.array(z.string()).default([]);
