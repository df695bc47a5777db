/** The door for agents' hooks. Whatever goes wrong, it prints a valid reply or none, and exits 0. */
import type { HookCall } from "../base/hook-event";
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
    const reply = await answer(call);
    if (reply) await Bun.write(Bun.stdout, reply);
  } finally {
    // Closing the database would copy its log into the file and wait for the disk. Catch up does that later.
    (process as unknown as { reallyExit(code: number): never }).reallyExit(0);
  }
}

/** The worker's code is warm and its store is open, so it is asked before this process loads anything. */
async function answer(call: HookCall): Promise<string> {
  const giveUpAtMs = Date.now() + HOOK_WAIT_MS;
  // This fails in a folder that was deleted.
  const handed = await handOver(call).catch(() => undefined);
  // A worker that declined, or that serves a database named in the settings, can still rank by meaning.
  return handed ?? (await import("./answer")).answerHere(call, Math.max(0, giveUpAtMs - Date.now()));
}
