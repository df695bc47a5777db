// A throwaway home with one project, and the compiled binary to run in it.
import { Database } from "bun:sqlite";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

import { type SessionOptions, type Step, Transcript } from "./transcript";

export const BINARY = process.env.KEEPSAKE_TEST_BINARY!;

export interface RunOptions {
  cwd?: string;
  stdin?: string;
  env?: Record<string, string>;
}

export interface HomeOptions {
  /** Off unless asked for. Hooks then still start a process that catches up and exits. */
  worker?: boolean;
  /** More lines for the user's keepsake.toml. */
  settings?: string;
}

export class Home {
  readonly path = realpathSync(mkdtempSync(join(tmpdir(), "keepsake-")));
  readonly store = join(this.path, ".keepsake");
  /** The folder that commands run in unless they name another. */
  readonly project = this.folder("code/shop");
  readonly env = { HOME: this.path, PATH: "/usr/bin:/bin", LANG: "C.UTF-8", TZ: "UTC" };
  /** A command that the binary is run through, such as one that enters a namespace. */
  launcher: string[] = [];

  constructor(private options: HomeOptions) {
    mkdirSync(this.store, { mode: 0o700 });
    this.configure(options.settings ?? "");
  }

  configure(settings: string) {
    this.write(".keepsake/keepsake.toml", `worker = ${this.options.worker ?? false}\n${settings}\n`);
  }

  folder(path: string) {
    const folder = resolve(this.path, path);
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  /** `path` is absolute, or relative to the home. */
  write(path: string, content: string | Uint8Array) {
    const file = resolve(this.path, path);
    this.folder(dirname(file));
    writeFileSync(file, content);
    return file;
  }

  async exec(args: string[], options: RunOptions = {}) {
    const child = Bun.spawn([...this.launcher, BINARY, ...args], {
      cwd: options.cwd ?? this.project,
      env: { ...this.env, ...options.env },
      stdio: [options.stdin === undefined ? "ignore" : new Blob([options.stdin]), "pipe", "pipe"],
    });
    const [stdout, stderr, code] = await Promise.all([
      child.stdout.text(),
      child.stderr.text(),
      child.exited,
    ]);
    return { stdout, stderr, code };
  }

  /** The output of a command that must succeed. Options may come last. */
  async run(...words: (string | RunOptions)[]) {
    const args = words.filter((word) => typeof word === "string");
    const result = await this.exec(
      args,
      words.find((word) => typeof word !== "string"),
    );
    if (result.code !== 0)
      throw new Error(`keepsake ${args.join(" ")} exited ${result.code}: ${result.stderr}`);
    return result.stdout;
  }

  async json(...words: (string | RunOptions)[]) {
    return JSON.parse(await this.run(...words, "--json"));
  }

  /** Fires a Claude Code hook, and gives what the model and the user would get. */
  async hook(event: string, fields: object = {}, options: RunOptions & { map?: boolean } = {}) {
    const cwd = options.cwd ?? this.project;
    const stdin = JSON.stringify({ session_id: crypto.randomUUID(), cwd, hook_event_name: event, ...fields });
    const printed = await this.run("hook", "claude-code", ...(options.map ? ["map"] : []), {
      ...options,
      stdin,
    });
    const reply = JSON.parse(printed.trim() || "{}");
    return {
      context: (reply.hookSpecificOutput?.additionalContext ?? "") as string,
      message: (reply.systemMessage ?? "") as string,
    };
  }

  /** A transcript that nothing has read yet. */
  transcript(steps: Step[] = [], options: SessionOptions = {}) {
    return new Transcript(join(this.path, ".claude"), { cwd: this.project, ...options }).add(...steps);
  }

  /** Writes a session and ends it through the hook, as the client would. */
  async finishSession(steps: Step[], options: SessionOptions = {}) {
    const transcript = this.transcript(steps, options);
    await this.hook("SessionEnd", { ...transcript.payload, reason: "other" });
    return transcript;
  }

  git(cwd: string, ...args: string[]) {
    const identity = ["user.name=Test", "user.email=test@example.com", "init.defaultBranch=main"];
    const git = Bun.spawnSync(["git", ...identity.flatMap((setting) => ["-c", setting]), ...args], {
      cwd,
      env: this.env,
    });
    if (!git.success) throw new Error(`git ${args.join(" ")}: ${git.stderr}`);
    return git.stdout.toString().trim();
  }

  /** Makes a folder a repository with one commit of its own. */
  repository(path = this.project) {
    const folder = this.folder(path);
    this.git(folder, "init", "-q");
    this.git(folder, "commit", "-q", "--allow-empty", "-m", `Start ${crypto.randomUUID()}`);
    return folder;
  }

  query(sql: string, ...parameters: (string | number)[]): any[] {
    using db = new Database(join(this.store, "keepsake.db"));
    db.run("PRAGMA busy_timeout = 10000");
    return db.query(sql).all(...parameters);
  }

  /** Every file that keepsake wrote, but for its unpacked libraries and the settings. */
  async bytesOnDisk() {
    await this.stopWorkers();
    return readdirSync(this.store, { recursive: true, withFileTypes: true })
      .filter(
        (entry) => entry.isFile() && !/parts-|bin$/.test(entry.parentPath) && entry.name !== "keepsake.toml",
      )
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
      .join("\n");
  }

  /** The background processes of this home, which run in its store. */
  workers() {
    const listed = Bun.spawnSync(["pgrep", "-f", "keepsake[^ ]* worker$"]).stdout.toString();
    return listed
      .split("\n")
      .map(Number)
      .filter((pid) => pid && folderOf(pid).startsWith(this.path));
  }

  async stopWorkers() {
    for (let pids = this.workers(); pids.length > 0; pids = this.workers()) {
      Bun.spawnSync(["kill", "-KILL", ...pids.map(String)]);
      await Bun.sleep(10);
    }
  }

  async [Symbol.asyncDispose]() {
    await this.stopWorkers();
    rmSync(this.path, { recursive: true, force: true, maxRetries: 5 });
  }
}

function folderOf(pid: number) {
  const command =
    process.platform === "linux"
      ? ["readlink", `/proc/${pid}/cwd`]
      : ["lsof", "-a", "-p", `${pid}`, "-d", "cwd", "-Fn"];
  return /\/.*/.exec(Bun.spawnSync(command).stdout.toString())?.[0] ?? "";
}

export async function tempHome(options: HomeOptions = {}) {
  return new Home(options);
}
