/** The real Codex, OpenCode and Gemini CLI, each talking to a scripted model. */
import { join } from "node:path";

import { runIsolated } from "./isolated";
import type { Client, Move } from "./other-apis";

/** Gemini CLI does not start without these in `.gemini/settings.json`. */
export const GEMINI_SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  privacy: { usageStatisticsEnabled: false },
};

export interface ClientJob {
  client: Client;
  home: string;
  cwd: string;
  prompt: string;
  moves?: Move[];
  /** The answer to requests for a title or a summary. */
  aside?: string;
  args?: string[];
  env?: Record<string, string>;
}

/** `requests` holds each request of the conversation as JSON text. */
export async function runClient(job: ClientJob) {
  const driver = join(import.meta.dir, "other-clients-driver.ts");
  const run = await runIsolated<{ output: string; exitCode: number; requests: unknown[] }>(driver, job);
  return { ...run, requests: run.requests.map((body) => JSON.stringify(body)) };
}
