/** Where a database's worker usually listens. It needs no `node:fs`, whose loading costs a hook a millisecond. */
import { join } from "node:path";

import type { Paths } from "../base/paths";

/** The shortest limit among the systems, which is macOS's, less the closing zero. */
const MAX_SOCKET_PATH_BYTES = 103;

export function workerName(paths: Paths): string {
  return `worker-${Bun.hash(`${paths.home}\0${paths.database}`).toString(36)}`;
}

/** Nothing on Windows, or where the path would be too long. */
export function socketAtHome(paths: Paths): string | undefined {
  const socket = join(paths.runtime, `${workerName(paths)}.sock`);
  return process.platform !== "win32" && Buffer.byteLength(socket) <= MAX_SOCKET_PATH_BYTES
    ? socket
    : undefined;
}
