// A home with data of one size, and the ways to call keepsake in it.
import { Database } from "bun:sqlite";
import { cpSync, existsSync, readFileSync, rmSync, truncateSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";

import { type Paths, resolvePaths } from "../../src/base/paths";
import { askWorker, stopWorker } from "../../src/embed/worker-client";
import { KEEPSAKE, type Size } from "./options";
import { envOf, execute, type Launch } from "./program";
import type { Layout } from "./setup/lay-out";

const PATIENCE_MS = 60_000;

export interface Payload {
  hook_event_name: string;
  cwd?: string;
  [field: string]: unknown;
}

/** As Claude Code calls a hook, by default in a new session. */
export function hookLaunch(launch: Launch, payload: Payload): Launch {
  const id = crypto.randomUUID();
  const cwd = payload.cwd ?? launch.cwd;
  const transcript_path = join(launch.env.HOME!, `${id}.jsonl`);
  const stdin = JSON.stringify({ session_id: id, transcript_path, ...payload, cwd });
  return { cwd, env: { ...launch.env, CLAUDE_PROJECT_DIR: cwd }, stdin };
}

export class Site {
  readonly cwd: string;
  readonly env: Record<string, string>;
  /** The same database under another home, where no worker listens. */
  readonly coldEnv: Record<string, string>;
  readonly paths: Paths;
  readonly prepared: string;

  constructor(
    readonly size: Size,
    readonly home: string,
    readonly layout: Layout,
  ) {
    this.cwd = layout.cwd;
    this.env = envOf(home);
    process.env.KEEPSAKE_HOME = join(home, ".keepsake");
    this.paths = resolvePaths();
    this.prepared = join(home, "prepared");
    this.coldEnv = envOf(home, {
      KEEPSAKE_HOME: join(this.paths.home, "cold"),
      KEEPSAKE_DB: this.paths.database,
      KEEPSAKE_WORKER: "off",
    });
  }

  /** The longest session of the largest project. */
  get sessionId() {
    return basename(this.layout.transcript!.path, ".jsonl");
  }

  run(args: string[], launch: Partial<Launch> = {}) {
    return execute([KEEPSAKE, ...args], { cwd: this.cwd, env: this.env, ...launch });
  }

  hook(payload: Payload, { env = this.env, entry = [] as string[] } = {}) {
    return this.run(["hook", "claude-code", ...entry], hookLaunch({ cwd: this.cwd, env }, payload));
  }

  query(sql: string, ...parameters: (string | number)[]): any[] {
    using db = new Database(this.paths.database);
    db.run("PRAGMA busy_timeout = 10000");
    return db.query(sql).all(...parameters);
  }

  lastHit() {
    return `p${this.query("SELECT max(id) AS id FROM passages WHERE source_id = (SELECT row_id FROM sessions WHERE id = ?) AND turn_id", this.sessionId)[0].id}`;
  }

  embeddedIds(): number[] {
    if (!existsSync(this.paths.vectors)) return [];
    using vectors = new Database(this.paths.vectors);
    vectors.run("PRAGMA busy_timeout = 10000");
    if (!vectors.query("SELECT 1 FROM sqlite_master WHERE name = 'vectors'").get()) return [];
    return vectors.query("SELECT passage_id FROM vectors").values().flat() as number[];
  }

  /** Removes the store, and the turns that a suite has added to a transcript. */
  async clear() {
    await this.stopWorker();
    rmSync(this.paths.home, { recursive: true, force: true });
    const { transcript } = this.layout;
    if (!transcript) return;
    truncateSync(transcript.path, transcript.sizeBytes);
    utimesSync(transcript.path, transcript.seconds, transcript.seconds);
  }

  async reset() {
    await this.clear();
    cpSync(this.prepared, this.paths.home, { recursive: true });
    // Otherwise the copy is written out while something is being timed.
    await Bun.$`sync -f ${this.paths.home}`;
  }

  async startWorker() {
    await this.hook({ hook_event_name: "SessionStart", source: "startup" });
    for (const endMs = Date.now() + PATIENCE_MS; Date.now() < endMs; await Bun.sleep(20)) {
      const status = await askWorker(this.paths, "status", null, PATIENCE_MS);
      if (status) return status.pid;
    }
    throw new Error(`No worker started in ${this.home}.`);
  }

  /** Waits until the worker has caught up. It fails if the worker is gone, since figures would then be of cold runs. */
  async settle() {
    for (; ; await Bun.sleep(20)) {
      const status = await askWorker(this.paths, "status", null, PATIENCE_MS);
      if (!status) throw new Error(`The worker of ${this.home} is gone.`);
      if (!status.catchingUp) return status;
    }
  }

  stopWorker() {
    return stopWorker(this.paths);
  }

  /** A hook exits 0 whatever happens, and only the log tells. */
  requireNoFault() {
    for (const log of [this.paths.log, join(this.coldEnv.KEEPSAKE_HOME!, basename(this.paths.log))]) {
      if (existsSync(log)) throw new Error(`${log} has faults:\n${readFileSync(log, "utf8").slice(0, 2000)}`);
    }
  }
}

export async function startWorkers(sites: Site[]) {
  for (const site of sites) await site.startWorker();
  for (const site of sites) await site.settle();
}
