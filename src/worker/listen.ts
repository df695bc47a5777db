import { rmSync } from "node:fs";
import { hostname } from "node:os";

import { OWNER_ONLY_FILE, writeAtomically } from "../base/files";
import { LIMITS } from "../base/limits";
import type { Paths } from "../base/paths";
import { messageReceiver, messageSender } from "../embed/message";
import { newWorkerAddress, type WorkerRecord, workerRecordPath } from "../embed/worker-address";
import type { WorkerReply } from "../embed/worker-protocol";

const MAX_REQUEST_BYTES = 4 * LIMITS.requestBytes;

/** `begin` tells the caller that its request is being worked on, so that it waits longer. */
export type Answer = (line: string, begin: () => void) => Promise<WorkerReply>;

interface Connection {
  receive: (piece: Buffer) => string | undefined;
  receivedBytes: number;
  send?: (socket: Bun.Socket<unknown>) => void;
}

/** Answers requests, and gives the files that the worker can be found by. The caller holds the worker's lock. */
export function listen(paths: Paths, answer: Answer): string[] {
  const address = newWorkerAddress(paths);
  const socketFiles = process.platform === "win32" ? [] : [address];
  // One that is there now was left by a worker that was killed.
  for (const file of socketFiles) rmSync(file, { force: true });
  const record: WorkerRecord = { pid: process.pid, host: hostname(), address };
  writeAtomically(workerRecordPath(paths), JSON.stringify(record), OWNER_ONLY_FILE);

  const usualMask = process.umask(0o177);
  Bun.listen<Connection>({
    unix: address,
    socket: {
      open(socket) {
        socket.data = { receive: messageReceiver(), receivedBytes: 0 };
      },
      async data(socket, piece) {
        socket.data.receivedBytes += piece.length;
        if (socket.data.receivedBytes > MAX_REQUEST_BYTES) return socket.terminate();
        const line = socket.data.receive(piece);
        if (!line) return;
        socket.data.send = messageSender(await answer(line, () => void socket.write(" ")));
        socket.data.send(socket);
      },
      drain: (socket) => socket.data.send?.(socket),
      error: (socket) => socket.terminate(),
    },
  });
  process.umask(usualMask);
  return [...socketFiles, workerRecordPath(paths)];
}
