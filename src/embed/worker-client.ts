import type { HookCall } from "../base/hook-event";
import { filesystemMark, type Paths, resolvePaths } from "../base/paths";
import { BUILD } from "../base/version";
import { messageReceiver, messageSender } from "./message";
import type { WorkerInput, WorkerMethod, WorkerOutput, WorkerReply, WorkerRequest } from "./worker-protocol";
import { socketAtHome } from "./worker-socket";

const WAKE_WAIT_MS = 25;
/** How long a hook waits for the worker to begin, and then to finish. */
export const HOOK_WAIT_MS = 150;
export const BEGUN_WAIT_MS = 2000;
/** For the worker's word that it has begun to reach the hook. */
const HOOK_MARGIN_MS = 25;
const STOP_WAIT_MS = 3000;

export type AskWorker = <Method extends WorkerMethod>(
  method: Method,
  input: WorkerInput<Method>,
) => Promise<WorkerOutput<Method> | undefined>;

/** Gives nothing when no worker answers in time. It never starts one and never throws. */
export async function askWorker<Method extends WorkerMethod>(
  paths: Paths,
  method: Method,
  input: WorkerInput<Method>,
  waitMs: number,
): Promise<WorkerOutput<Method> | undefined> {
  const reply = await exchange(paths, { build: BUILD, method, input }, waitMs).catch(() => undefined);
  return typeof reply === "object" ? reply.output : undefined;
}

/** Has the worker answer a hook. Gives nothing when the hook must do that itself. */
export async function handOver(call: HookCall): Promise<string | undefined> {
  const takeByMs = Date.now() + HOOK_WAIT_MS - HOOK_MARGIN_MS;
  const hook = { ...call, env: process.env, cwd: process.cwd(), filesystem: filesystemMark(), takeByMs };
  return (await askWorker(resolvePaths(), "hook", hook, HOOK_WAIT_MS)) ?? undefined;
}

/** Has the worker catch up, and starts one if none answers. It does not wait for the work. */
export async function wakeWorker(paths: Paths): Promise<void> {
  if (process.env.KEEPSAKE_WORKER === "off") return;
  const env = workerEnv(paths);
  if (await askWorker(paths, "catch-up", env, WAKE_WAIT_MS)) return;
  // If a worker is only busy, the new one finds that out and leaves. If it is hung, the new one replaces it.
  Bun.spawn(workerCommand(), {
    // Staying in the user's folder would keep it from being removed or unmounted.
    cwd: paths.home,
    env,
    stdio: ["ignore", "ignore", "ignore"],
    detached: true,
    windowsHide: true,
  }).unref();
}

/** The caller's environment, which says where its agent keeps things, for a process that serves every session. */
export function workerEnv({ home, database }: Paths): NodeJS.ProcessEnv {
  // On macOS and Windows, Bun would upload a report if it crashed.
  return { ...process.env, DO_NOT_TRACK: "1", KEEPSAKE: "on", KEEPSAKE_HOME: home, KEEPSAKE_DB: database };
}

export function workerCommand(): string[] {
  return [
    process.execPath,
    ...(Bun.isStandaloneExecutable ? [] : [`${import.meta.dir}/../main.ts`]),
    "worker",
  ];
}

/** Returns once the worker is gone, whichever build it is. One that is hung is killed. */
export async function stopWorker(paths: Paths): Promise<void> {
  const request: WorkerRequest = { build: BUILD, method: "stop", input: null };
  if ((await exchange(paths, request, STOP_WAIT_MS)) !== "silent") return;
  // The connection was taken, so the process that wrote the record is still alive.
  const record = (await import("./worker-address")).readWorkerRecord(paths);
  if (record?.host !== (await import("node:os")).hostname()) return;
  try {
    // Its group includes the child that catches up, which may be hung too.
    process.kill(-record.pid, "SIGKILL");
  } catch {
    process.kill(record.pid, "SIGKILL");
  }
  await exchange(paths, request, STOP_WAIT_MS);
}

/** "absent" when nobody listens or the worker ends first; "silent" when time runs out. */
async function exchange<Method extends WorkerMethod>(
  paths: Paths,
  request: WorkerRequest<Method>,
  waitMs: number,
): Promise<WorkerReply<Method> | "absent" | "silent"> {
  const unix = socketAtHome(paths) ?? (await import("./worker-address")).workerAddress(paths);
  if (!unix) return "absent";
  const { promise, resolve } = Promise.withResolvers<string>();
  let timer = setTimeout(resolve, waitMs, "silent");
  const send = messageSender(request);
  const receive = messageReceiver();
  const absent = (): void => resolve("absent");
  const connecting = Bun.connect({
    unix,
    socket: {
      open: send,
      drain: send,
      data(_socket, piece) {
        const line = receive(piece);
        if (line) return resolve(line);
        clearTimeout(timer);
        timer = setTimeout(resolve, BEGUN_WAIT_MS, "silent");
      },
      close: absent,
      error: absent,
    },
  }).catch(absent);
  const outcome = await promise;
  clearTimeout(timer);
  void connecting.then((socket) => socket?.terminate());
  return outcome === "absent" || outcome === "silent" ? outcome : JSON.parse(outcome);
}
