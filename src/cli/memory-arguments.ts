/** Arguments that several memory commands take. */
import { UserError } from "../base/errors";

export const MEMORY = {
  type: "positional",
  required: true,
  description: "A memory's title, alias or id",
} as const;
export const TAG_FILTER = {
  type: "string",
  alias: "t",
  valueHint: "TAG",
  description: "Only memories with this tag; may be repeated",
} as const;
export const ALL = { type: "boolean", description: "Look in every project" } as const;
export const JSON_FLAG = { type: "boolean", description: "Print JSON" } as const;

export const SCOPE_FLAGS = {
  global: { type: "boolean", description: "For every project" },
  project: { type: "boolean", description: "For this project only" },
} as const;

/** Nothing when neither flag is given. */
export function isGlobal(args: { global?: boolean; project?: boolean }): boolean | undefined {
  if (args.global && args.project) {
    throw new UserError("--global and --project exclude each other.", { remedy: "Give one of them." });
  }
  return args.project ? false : args.global || undefined;
}
