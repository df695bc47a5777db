/** The real Codex, OpenCode and Gemini CLI, each talking to a scripted model. */
import { join } from "node:path";

import { cleanEnv, clientPath, runIsolated, withoutNetwork } from "./isolated";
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

/** Asks Codex what it would note of each hook if the user trusted it. */
export async function codexHookHashes(home: string) {
  await using server = Bun.spawn(withoutNetwork([clientPath("codex"), "app-server"]), {
    cwd: home,
    env: cleanEnv(home),
    stdio: ["pipe", "pipe", "ignore"],
  });
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [home] } },
  ];
  server.stdin.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
  await server.stdin.flush();
  let printed = "";
  for await (const piece of server.stdout) {
    printed += Buffer.from(piece);
    const reply = /^.*"id":2\b.*\n/m.exec(printed)?.[0];
    if (reply) return JSON.parse(reply).result.data[0].hooks as Record<string, string>[];
  }
  throw new Error(`Codex did not list its hooks: ${printed}`);
}
