/** From a hook's payload to the text that it prints. It runs in the worker, or else in the hook's own process. */
import { existsSync } from "node:fs";

import type { Hooks } from "../agents/agent";
import { loadAgent } from "../agents/registry";
import { plain } from "../base/fence";
import type { HookCall, HookEvent } from "../base/hook-event";
import { wakeWorker } from "../embed/worker-client";
import { type App, openApp } from "../ops/app";
import { type Delivery, NOTHING } from "../ops/injections/deliver";
import { HOOK_BUSY_TIMEOUT_MS } from "../store/hook-connection";
import { parsePayload } from "./payload";
import { respond } from "./respond";

/** The process that answers. */
export interface Host {
  open(event: HookEvent): App;
  /** Has the worker catch up. */
  wake(app: App): unknown;
}

export function answerHere(call: HookCall, workerWaitMs: number): Promise<string> {
  return answerHook(call, {
    open: ({ cwd, sessionId }) =>
      openApp({ cwd, sessionId, busyTimeoutMs: HOOK_BUSY_TIMEOUT_MS, workerWaitMs }),
    wake: (app) => wakeWorker(app.paths),
  });
}

export async function answerHook(call: HookCall, host: Host): Promise<string> {
  const errors: unknown[] = [];
  let delivery = NOTHING;
  let app: App | undefined;
  let hooks: Hooks | undefined;
  let event: HookEvent | undefined;
  try {
    const agent = await loadAgent(call.agentName);
    hooks = await agent.hooks();
    event = hooks.parse(parsePayload(call.payload));
    if (event) {
      const hash = Bun.hash(call.payload!).toString(36);
      app = host.open(event);
      delivery = await respond({ ...call, app, agent, hooks, event, hash, wake: host.wake, errors });
    }
  } catch (error) {
    errors.push(error);
  }

  const lines = [announce(delivery), ...delivery.notices, ...(await untoldFaults(call, errors, app, event))];
  const message = lines.flatMap((line) => (line ? [`keepsake: ${plain(line)}`] : [])).join("\n");
  return (event && hooks?.format(event, { context: delivery.context, message })) ?? "";
}

function announce({ offers }: Delivery): string {
  return offers.map((offer) => offer.summary).join("; ");
}

async function untoldFaults(
  call: HookCall,
  errors: unknown[],
  app?: App,
  event?: HookEvent,
): Promise<string[]> {
  const problems = app?.mode === "on" || app?.mode === "read-only" ? app.settingsProblems : [];
  const workerFailed = app?.mode === "on" && event?.kind === "start" && existsSync(app.paths.workerFault);
  if (errors.length === 0 && problems.length === 0 && !workerFailed) return [];
  const { gaveWay, isUntold, logFault, takeWorkerFault } = await import("./faults");
  const lines = [
    ...errors
      .filter((error) => !gaveWay(error, call.startedAtMs, app?.paths))
      .map((error) => logFault(error, app?.redact)),
    ...(workerFailed ? takeWorkerFault(app.paths) : []),
    ...problems,
  ];
  // Nobody would see it now, so it is kept for a hook that can show it.
  if (!event || event.kind === "end") return [];
  return [...new Set(lines)].filter((line) => isUntold(line, event.kind === "start"));
}
