import type { Role } from "../base/passage";

/** The store keeps a role as its place in this list, so new roles go last. */
export const ROLES: readonly Role[] = [
  "prompt",
  "reply",
  "plan",
  "summary",
  "title",
  "body",
  "commit",
  "report",
  "command",
  "error",
];

/** What was said holds nearly all answers. What tools ran and printed is found by its words alone. */
export function isSaid(role: Role): boolean {
  return role !== "report" && role !== "command" && role !== "error";
}
