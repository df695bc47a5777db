import { join } from "node:path";

import type { Paths } from "../base/paths";

/** The shortest limit among the systems, which is macOS's, less the closing zero. */
const MAX_SOCKET_PATH_BYTES = 103;

/** Names the one worker of a database. */
export function workerName(paths: Paths): string {
  return `worker-${Bun.hash(`${paths.home}\0${paths.database}`).toString(36)}`;
}

export function workerAddress(paths: Paths): string {
  const name = workerName(paths);
  if (process.platform === "win32") return `\\\\.\\pipe\\keepsake-${name}`;
  const socket = join(paths.runtime, `${name}.sock`);
  return Buffer.byteLength(socket) <= MAX_SOCKET_PATH_BYTES
    ? socket
    : `/tmp/keepsake-${process.getuid!()}/${name}.sock`;
}
