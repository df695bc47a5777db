/** What `sessions` and `log` share. */
import type { ArgsDef } from "citty";

import { counted } from "../base/wording";
import { tell } from "./output";

export const SESSION_PAGE_ARGS = {
  limit: { type: "string", valueHint: "N", description: "How many sessions to show (20)" },
  offset: { type: "string", valueHint: "N", description: "How many newer ones to pass over" },
  since: {
    type: "string",
    valueHint: "WHEN",
    description: "Only those active since then, such as 3d or 2026-03-09",
  },
  branch: { type: "string", valueHint: "NAME", description: "Only those that ended on this branch" },
  all: { type: "boolean", description: "Every project's sessions" },
  json: { type: "boolean", description: "Print JSON" },
} as const satisfies ArgsDef;

export function tellOfOtherPages(offset: number, shown: number, total: number): void {
  const older = total - offset - shown;
  if (total === 0)
    tell("No sessions found. `keepsake sync` reads past transcripts, and --all looks in every project.");
  else if (shown === 0) tell(`That is past the last of ${counted(total, "session")}.`);
  else if (older > 0) tell(`${counted(older, "older session")}: add --offset ${offset + shown}.`);
}
