/** The door for agents' hooks. Whatever goes wrong, it prints a valid reply or none, and exits 0. */
import type { HookCall } from "../base/hook-event";
import { resolvePaths } from "../base/paths";
import { loadUserSettings } from "../base/settings";
import { handOver, HOOK_WAIT_MS } from "../embed/worker-client";

export async function runHook(
  [agentName = "", entry]: string[],
  input: Promise<string | undefined>,
): Promise<void> {
  try {
    const call: HookCall = {
      agentName,
      isMap: entry === "map",
      payload: await input,
      startedAtMs: Math.round(performance.timeOrigin),
      parentPid: process.ppid,
    };
    const handed = await workersReply(call);
    // A worker that declined can still rank by meaning. A silent one is not waited for twice.
    const reply =
      handed ?? (await (await import("./answer")).answerHere(call, handed === null ? HOOK_WAIT_MS : 0));
    if (reply) await Bun.write(Bun.stdout, reply);
  } finally {
    // Closing the database would copy its log into the file and wait for the disk. Catch up does that later.
    (process as unknown as { reallyExit(code: number): never }).reallyExit(0);
  }
}

/** The worker's code is warm and its store is open, so it takes half the time that this process would. */
async function workersReply(call: HookCall): Promise<string | null | undefined> {
  try {
    const { worker, database } = loadUserSettings([]);
    return worker ? await handOver(resolvePaths(database), call) : undefined;
  } catch {
    // Whatever is wrong will be met again, and told.
    return undefined;
  }
}
