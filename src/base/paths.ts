import { join, resolve, sep } from "node:path";

/** Where keepsake keeps things. */
export interface Paths {
  home: string;
  database: string;
  vectors: string;
  /** Pauses and exclusions. They and the tombstones must outlast any restore of the database. */
  holds: string;
  tombstones: string;
  backups: string;
  log: string;
  webSecret: string;
  /** The line that the next session tells the user, when the worker has met a fault that they can mend. */
  workerFault: string;
  /** Files that can be made again: unpacked libraries, locks and sockets. */
  runtime: string;
}

export function homeFolder(): string {
  if (process.platform !== "win32" && process.env.HOME) return process.env.HOME;
  // Loaded only here, because it would cost every hook time.
  return process.getBuiltinModule("node:os").homedir();
}

export function keepsakeHome(): string {
  return resolve(process.env.KEEPSAKE_HOME || join(homeFolder(), ".keepsake"));
}

/** `configuredDatabase` is the `database` setting, which `KEEPSAKE_DB` overrides. */
export function resolvePaths(configuredDatabase?: string): Paths {
  const home = keepsakeHome();
  const database = resolve(process.env.KEEPSAKE_DB || configuredDatabase || join(home, "keepsake.db"));
  return {
    home,
    database,
    vectors: `${database.replace(/\.db$/, "")}.vectors.db`,
    holds: join(home, "holds.jsonl"),
    tombstones: join(home, "tombstones.jsonl"),
    backups: join(home, "backups"),
    log: join(home, "keepsake.log"),
    webSecret: join(home, "web-secret"),
    workerFault: join(home, "runtime", `worker-fault-${Bun.hash.crc32(database)}`),
    runtime: join(home, "runtime"),
  };
}

/** A settings file has no shell to expand `~`. */
export function expandHome(path: string): string {
  return path === "~" || path.startsWith("~/") || path.startsWith(`~${sep}`)
    ? join(homeFolder(), path.slice(1))
    : path;
}

/** Differs between processes for which one path names different files: a container has a root folder of its own. */
export function filesystemMark(): number {
  return Bun.file("/").lastModified;
}
