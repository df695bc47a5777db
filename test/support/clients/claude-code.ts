/** The real Claude Code client, talking to a scripted model. */
import { join } from "node:path";

import { cannotRun, runIsolated } from "./isolated";
import type { Reply } from "./messages-api";

export const noClaude = cannotRun("claude");
export const CLIENT_TIMEOUT_MS = 240_000;

export interface ClaudeJob {
  home: string;
  cwd: string;
  /** The turns of one session; slash commands work. Without them, `args` is a command such as `mcp list`. */
  prompts?: string[];
  replies?: Reply[];
  args?: string[];
  env?: Record<string, string>;
  /** An interactive session. Only there does Stop fire before the last message is on disk. */
  tty?: boolean;
  /** Ends an interactive session with SIGKILL, so that SessionEnd never fires. */
  killed?: boolean;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

export async function runClaude(job: ClaudeJob) {
  const run = await runIsolated<{ output: string; exitCode: number; requests: any[] }>(
    join(import.meta.dir, "claude-code-driver.ts"),
    job,
  );
  /** For each request, all the text of its messages. */
  const seenByModel = run.requests.map(({ messages }) => stringsIn(messages).join("\n"));
  return { ...run, seenByModel };
}
