import type { Paths } from "../base/paths";
import { BUILD } from "../base/version";
import { workerAddress } from "./worker-address";
import type { WorkerInput, WorkerMethod, WorkerOutput, WorkerReply, WorkerRequest } from "./worker-protocol";

export type AskWorker = <Method extends WorkerMethod>(
  method: Method,
  input: WorkerInput<Method>,
) => Promise<WorkerOutput<Method> | undefined>;

/** Gives nothing when no worker answers in time. It never starts one and never throws. */
export function askWorker<Method extends WorkerMethod>(
  paths: Paths,
  method: Method,
  input: WorkerInput<Method>,
  waitMs: number,
): Promise<WorkerOutput<Method> | undefined> {
  const request: WorkerRequest<Method> = { build: BUILD, method, input };
  let unsent = Buffer.from(`${JSON.stringify(request)}\n`);
  const received: Buffer[] = [];
  return new Promise((resolve) => {
    let connection: Bun.Socket | undefined;
    const finish = (output?: WorkerOutput<Method>): void => {
      clearTimeout(timer);
      resolve(output);
      connection?.terminate();
    };
    const timer = setTimeout(finish, waitMs);
    const send = (socket: Bun.Socket): void => {
      connection = socket;
      unsent = unsent.subarray(Math.max(0, socket.write(unsent)));
    };
    Bun.connect({
      unix: workerAddress(paths),
      socket: {
        open: send,
        drain: send,
        data(_socket, chunk) {
          received.push(chunk);
          if (chunk.at(-1) === 10)
            finish((JSON.parse(Buffer.concat(received).toString()) as WorkerReply<Method>).output);
        },
        close: () => finish(),
        error: () => finish(),
      },
    }).catch(() => finish());
  });
}

/** Has the worker catch up, and starts one if none answers. It does not wait for the work. */
export async function wakeWorker(paths: Paths): Promise<void> {
  if (await askWorker(paths, "catch-up", null, 50)) return;
  if (!Bun.isStandaloneExecutable) return;
  Bun.spawn([process.execPath, "worker"], {
    cwd: paths.home,
    env: { ...process.env, KEEPSAKE_HOME: paths.home, KEEPSAKE_DB: paths.database },
    stdio: ["ignore", "ignore", "ignore"],
    detached: true,
    windowsHide: true,
  }).unref();
}

/** Returns once no worker answers any more. */
export async function stopWorker(paths: Paths): Promise<void> {
  await askWorker(paths, "stop", null, 2000);
}
