/** Where a database's worker listens. Only its owner may be able to connect there, or to listen in its place. */
import { lstatSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";

import { UserError } from "../base/errors";
import { OWNER_ONLY_FOLDER, readJsonLines } from "../base/files";
import type { Paths } from "../base/paths";
import { socketAtHome, workerName } from "./worker-socket";

/** The name of the lock that a worker holds for as long as it lives. */
export const WORKER_LOCK = "worker";

/** What a running worker writes down about itself. */
export interface WorkerRecord {
  pid: number;
  /** A home can be shared by machines and containers, where the same pid is another process. */
  host: string;
  address: string;
}

export function workerRecordPath(paths: Paths): string {
  return join(paths.runtime, `${workerName(paths)}.json`);
}

export function readWorkerRecord(paths: Paths): WorkerRecord | undefined {
  return readJsonLines<WorkerRecord>(workerRecordPath(paths))[0];
}

/** Nothing when there is no place where a worker of ours could be listening. */
export function workerAddress(paths: Paths): string | undefined {
  if (process.platform === "win32") return readWorkerRecord(paths)?.address;
  const socket = socketPath(paths);
  return dirname(socket) === paths.runtime || isOursAlone(dirname(socket)) ? socket : undefined;
}

/** Makes the place for a new worker to listen at. */
export function newWorkerAddress(paths: Paths): string {
  // All users share the names of pipes, so ours is one that nobody can take first.
  if (process.platform === "win32") return `\\\\.\\pipe\\keepsake-${crypto.randomUUID()}`;
  const folder = dirname(socketPath(paths));
  mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
  const address = workerAddress(paths);
  if (address) return address;
  throw new UserError(`${folder} is open to other users, so the worker cannot listen there.`, {
    remedy: "Remove that folder, or set KEEPSAKE_HOME to a shorter path.",
  });
}

function socketPath(paths: Paths): string {
  return socketAtHome(paths) ?? `/tmp/keepsake-${process.getuid!()}/${workerName(paths)}.sock`;
}

function isOursAlone(folder: string): boolean {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  return stats?.isDirectory() === true && stats.uid === process.getuid!() && (stats.mode & 0o077) === 0;
}
