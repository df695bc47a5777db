/** The door for agents' hooks. Whatever goes wrong, it prints a valid reply or none, and exits 0. */
import { existsSync } from "node:fs";

import type { Hooks } from "../agents/agent";
import { loadAgent } from "../agents/registry";
import { plain } from "../base/fence";
import type { HookEvent } from "../base/hook-event";
import { type App, openApp } from "../ops/app";
import { type Delivery, NOTHING } from "../ops/injections/deliver";
import { parsePayload } from "./payload";
import { respond } from "./respond";

const BUSY_TIMEOUT_MS = 1000;
const WORKER_WAIT_MS = 150;

export async function runHook(
  [agentName = "", entry]: string[],
  input: Promise<string | undefined>,
): Promise<void> {
  const errors: unknown[] = [];
  let delivery = NOTHING;
  let app: App | undefined;
  let hooks: Hooks | undefined;
  let event: HookEvent | undefined;
  try {
    const agent = await loadAgent(agentName);
    hooks = await agent.hooks();
    const text = await input;
    event = hooks.parse(parsePayload(text));
    if (event) {
      const { cwd, sessionId } = event;
      const hash = Bun.hash(text!).toString(36);
      app = openApp({ cwd, sessionId, busyTimeoutMs: BUSY_TIMEOUT_MS, workerWaitMs: WORKER_WAIT_MS });
      delivery = await respond({ app, agent, hooks, event, hash, isMap: entry === "map", errors });
    }
  } catch (error) {
    errors.push(error);
  }

  try {
    const lines = [announce(delivery), ...delivery.notices, ...(await untoldFaults(errors, app, event))];
    const message = lines.flatMap((line) => (line ? [`keepsake: ${plain(line)}`] : [])).join("\n");
    const reply = event && hooks?.format(event, { context: delivery.context, message });
    if (reply) await Bun.write(Bun.stdout, reply);
  } finally {
    // Closing the database would copy its log into the file and wait for the disk. Catch up does that later.
    (process as unknown as { reallyExit(code: number): never }).reallyExit(0);
  }
}

function announce({ offers }: Delivery): string {
  return offers.map((offer) => offer.summary).join("; ");
}

async function untoldFaults(errors: unknown[], app?: App, event?: HookEvent): Promise<string[]> {
  const problems = app?.mode === "on" || app?.mode === "read-only" ? app.settingsProblems : [];
  const workerFailed = app?.mode === "on" && event?.kind === "start" && existsSync(app.paths.workerFault);
  if (errors.length === 0 && problems.length === 0 && !workerFailed) return [];
  const { gaveWay, isUntold, logFault, takeWorkerFault } = await import("./faults");
  const lines = [
    ...errors.filter((error) => !gaveWay(error, app?.paths)).map((error) => logFault(error, app?.redact)),
    ...(workerFailed ? takeWorkerFault(app.paths) : []),
    ...problems,
  ];
  // Nobody would see it now, so it is kept for a hook that can show it.
  if (!event || event.kind === "end") return [];
  return [...new Set(lines)].filter((line) => isUntold(line, event.kind === "start"));
}
