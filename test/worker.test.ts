import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { connect } from "node:net";
import { getPriority } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

import { filesystemMark } from "../src/base/paths";
import { ROOT } from "../src/build/folders";
import { sourceFingerprint } from "../src/build/npm/fingerprint.mjs";
import { PARAPHRASE, writeHistory } from "./release/smoke";
import { type Home, tempHome } from "./support/home";
import { HISTORY, QUESTION, session } from "./support/recall";
import { until } from "./support/until";

type Env = Record<string, string>;

const EXPORT_MOVED = [{ user: "Move the export to a queue" }, { edit: "a.ts" }, { reply: "It is moved." }];

function record(home: Home, store = home.store): { pid: number; address: string } | undefined {
  const runtime = join(store, "runtime");
  const name = existsSync(runtime) && readdirSync(runtime).find((each) => /^worker-.*\.json$/.test(each));
  const found = name && JSON.parse(readFileSync(join(runtime, name), "utf8"));
  return found && existsSync(found.address) ? found : undefined;
}

const wake = (home: Home, env?: Env) => home.hook("SessionStart", { source: "startup" }, { env });
const gone = (home: Home) => until(() => home.workers().length === 0);

async function started(home: Home, env?: Env) {
  await wake(home, env);
  return until(() => record(home, env?.KEEPSAKE_HOME));
}

/** A worker that is up, and has nothing left to do. */
async function settled(home: Home) {
  await until(async () => (await home.json("status")).worker?.catchingUp === false);
}

/** Hands the worker a new session's start, as a hook would, and waits for as long as it takes. */
async function handStart(home: Home, changes: object, onBegin = () => {}) {
  const event = { hook_event_name: "SessionStart", session_id: crypto.randomUUID(), cwd: home.project };
  const call = {
    agentName: "claude-code",
    payload: JSON.stringify(event),
    startedAtMs: Date.now(),
    parentPid: 1,
  };
  const seen = {
    env: home.env,
    cwd: home.project,
    filesystem: filesystemMark(),
    takeByMs: Date.now() + 60_000,
  };
  const request = { build: sourceFingerprint(ROOT), method: "hook", input: { ...call, ...seen, ...changes } };
  const socket = connect(record(home)!.address).once("data", onBegin);
  socket.write(`${JSON.stringify(request)}\n`);
  const [line] = await once(createInterface(socket), "line");
  socket.destroy();
  return JSON.parse(line).output;
}

async function foundByMeaning(home: Home, env?: Env) {
  return (await home.json("search", PARAPHRASE, { env }))[0]?.session;
}

test("the worker reads and embeds what no hook saw, and answers for a command that has no model", async () => {
  await using home = await tempHome({ worker: true });
  const wanted = writeHistory(home.path, home.project);
  const { pid, address } = await started(home);
  await until(async () => (await foundByMeaning(home)) === wanted.id);
  expect(statSync(address).mode & 0o777).toBe(0o600);
  expect(getPriority(pid)).toBe(getPriority());

  // A command that loaded the model itself would unpack it again.
  const [model] = new Bun.Glob("runtime/parts-*/onnxruntime").scanSync({ cwd: home.store, onlyFiles: false });
  await until(() => Bun.spawnSync(["pgrep", "-P", `${pid}`]).exitCode === 1);
  rmSync(join(home.store, model), { recursive: true });
  expect(await foundByMeaning(home)).toBe(wanted.id);
  expect(existsSync(join(home.store, model))).toBe(false);
});

test("a message that lands just after Stop is read", async () => {
  await using home = await tempHome();
  const transcript = home.transcript([{ user: "Why is the export slow?" }]);
  await home.hook("Stop", transcript.payload);
  transcript.add({ reply: "It sorts the ledger once for each row." });
  await gone(home);
  expect(home.query("SELECT text FROM turns WHERE kind = 'reply'")).toEqual([
    { text: "It sorts the ledger once for each row." },
  ]);
});

test("many hooks at once leave one worker", async () => {
  await using home = await tempHome({ worker: true });
  await Promise.all(Array.from({ length: 8 }, () => wake(home)));
  const { pid } = await until(() => home.workers().length === 1 && record(home));
  expect(home.workers()).toEqual([pid]);
});

test.each([
  ["it has been idle", { KEEPSAKE_WORKER_IDLE_SECONDS: "1" }, () => {}],
  ["its store is removed", {}, (home: Home) => rmSync(home.store, { recursive: true, maxRetries: 5 })],
  ["its socket is removed", {}, (home: Home) => rmSync(record(home)!.address)],
  ["keepsake is uninstalled", {}, (home: Home) => home.run("uninstall")],
])("the worker exits when %s", async (_, env, act) => {
  await using home = await tempHome({ worker: true });
  const { address } = await started(home, env);
  await act(home);
  await gone(home);
  expect(existsSync(address)).toBe(false);
});

test.each([
  ["killed, and left its socket", "SIGKILL"],
  ["hung", "SIGSTOP"],
])("a worker that is %s is replaced, and hooks go on meanwhile", async (_, signal) => {
  await using home = await tempHome({ worker: true });
  const { pid } = await started(home);
  process.kill(pid, signal);
  await wake(home);
  const next = await until(() => record(home)?.pid !== pid && record(home));
  expect(home.workers()).toEqual([next.pid]);
});

test("a new build takes over from the worker of another", async () => {
  await using home = await tempHome({ worker: true });
  await home.run("sync");
  const other = Bun.spawn([process.execPath, join(ROOT, "src/main.ts"), "worker"], {
    cwd: home.store,
    env: home.env,
  });
  await until(() => record(home)?.pid === other.pid);

  await wake(home);
  expect(await other.exited).toBe(0);
  const { pid } = await until(() => record(home));
  expect(home.workers()).toEqual([pid]);
});

test("a home whose path is too long for a socket has a worker too, in a private folder", async () => {
  await using home = await tempHome();
  const env = { KEEPSAKE_HOME: home.folder("long-".repeat(30)) };
  const wanted = writeHistory(home.path, home.project);
  const { pid, address } = await started(home, env);
  expect(address.length).toBeLessThan(104);
  expect(statSync(dirname(address)).mode & 0o777).toBe(0o700);
  await until(async () => (await foundByMeaning(home, env)) === wanted.id);
  process.kill(pid);
  await until(() => !existsSync(address));
});

test("requests that make no sense do not end the worker", async () => {
  await using home = await tempHome({ worker: true });
  const { pid, address } = await started(home);
  for (const line of ["not JSON\n", "null\n", "\n"]) {
    const { promise, resolve } = Promise.withResolvers<string>();
    using _ = await Bun.connect({
      unix: address,
      socket: { open: (socket) => void socket.write(line), data: (_, reply) => resolve(`${reply}`) },
    });
    expect(await promise).toBe("{}\n");
  }
  expect(record(home)?.pid).toBe(pid);
});

test("a hook that the worker answers keeps its own environment and parent", async () => {
  await using home = await tempHome({ worker: true });
  await started(home);
  await until(async () => (await home.json("status")).worker);
  const stop = async (env: Env) => {
    const transcript = home.transcript([{ user: "Why is the export slow?" }, { reply: "It sorts twice." }]);
    await home.hook("Stop", transcript.payload, { env });
    return home.query("SELECT pid, last_turn_id > 0 AS stored FROM sessions WHERE id = ?", transcript.id);
  };
  expect(await stop({ KEEPSAKE: "off" })).toEqual([]);
  expect(await stop({})).toEqual([{ pid: process.pid, stored: 1 }]);

  const elsewhere = home.folder("other-config");
  const notes = join(elsewhere, "projects", home.project.replace(/[^A-Za-z0-9]/g, "-"), "memory");
  home.write(join(notes, "voice.md"), "## Latency settings\n");
  const map = (env: Env) => home.hook("SessionStart", { source: "startup" }, { env, map: true });
  expect((await map({ CLAUDE_CONFIG_DIR: elsewhere })).context).toContain("Latency settings");
  expect((await map({})).context).toBe("");
});

test("the worker answers a hook, unless that has stopped waiting, sees other files or wants another store", async () => {
  await using home = await tempHome({ worker: true });
  await home.finishSession(EXPORT_MOVED);
  await started(home);
  const hand = (changes: object) => handStart(home, changes);
  expect(await hand({})).toContain("Move the export to a queue");
  expect(await hand({ takeByMs: Date.now() - 1 })).toBeNull();
  expect(await hand({ filesystem: 0 })).toBeNull();
  expect(await hand({ cwd: join(home.path, "deleted") })).toBeNull();
  home.configure('database = "another.db"');
  expect(await hand({})).toBeNull();
});

test("a hook that the worker has begun is waited for, and speaks once", async () => {
  await using home = await tempHome({ worker: true });
  await home.finishSession(EXPORT_MOVED);
  await started(home);
  await settled(home);
  using db = new Database(join(home.store, "keepsake.db"));
  db.run("PRAGMA busy_timeout = 10000; BEGIN IMMEDIATE");
  const session_id = crypto.randomUUID();
  const starting = home.hook("SessionStart", { source: "startup", session_id });
  await Bun.sleep(500);
  db.run("COMMIT");
  expect((await starting).context).toContain("Move the export to a queue");
  expect(home.query("SELECT kind FROM injections WHERE session_id = ?", session_id)).toHaveLength(1);
});

test("an answer that comes too late for its hook is not recorded as given", async () => {
  await using home = await tempHome({ worker: true });
  await home.finishSession(HISTORY);
  const { pid } = await started(home);
  await settled(home);
  const given = () => home.query("SELECT kind FROM injections");
  const before = given();
  using db = new Database(join(home.store, "keepsake.db"));
  db.run("PRAGMA busy_timeout = 10000; BEGIN IMMEDIATE");
  const reply = await handStart(home, {}, async () => {
    process.kill(pid, "SIGSTOP");
    await Bun.sleep(2000);
    db.run("COMMIT");
    process.kill(pid, "SIGCONT");
  });
  expect(reply).toBeNull();
  expect(given()).toEqual(before);
});

test("catch up goes by the environment of the session that asks, and by no session's KEEPSAKE", async () => {
  await using home = await tempHome({ worker: true });
  const indexed = () => home.query("SELECT name FROM notes ORDER BY name").map(({ name }) => name);
  const writeNote = (config: string, name: string) =>
    home.write(join(config, "projects/-code-bank/memory", name), "# Rates\nThey are kept in basis points.\n");
  const other = home.folder("code/old-shop");
  for (const cwd of [home.project, other]) home.transcript(HISTORY, { cwd });
  await home.run("sync");
  writeNote(".claude", "own.md");
  await home.run("projects", "merge", other, "--yes", { env: { KEEPSAKE: "read-only" } });
  await settled(home);
  expect(indexed()).toEqual(["own.md"]);

  writeNote("work-config", "work.md");
  await wake(home, { CLAUDE_CONFIG_DIR: join(home.path, "work-config") });
  await settled(home);
  expect(indexed()).toEqual(["own.md", "work.md"]);
});

test("a note's old text is not given once it is edited or deleted, nor a section twice", async () => {
  await using home = await tempHome({ worker: true });
  const section = (cause: string) =>
    `# Stripe webhook\nThe Stripe webhook signature check in \`src/webhook.ts\` fails in production when the JSON middleware ${cause}.\n`;
  const write = (text: string) => home.write("code/shop/.context/memory/stripe.md", text);
  const given = async () =>
    [await session(home).prompt(QUESTION), await session(home).read("src/webhook.ts")].map(
      ({ context }) => context,
    );
  const holding = (text: string) => [expect.stringContaining(text), expect.stringContaining(text)];
  const path = write(section("runs first"));
  await started(home);
  await settled(home);
  expect(await given()).toEqual(holding("runs first"));
  const now = session(home);
  const [, hit] = /\[(p\d+)\]/.exec((await now.prompt(QUESTION)).context)!;

  write(`${section("runs first")}\n# Fonts\nHeadings are set in Inter.\n`);
  expect((await home.exec(["show", hit!])).stderr).toContain("was edited or deleted");
  await home.run("sync");
  expect((await now.prompt(QUESTION)).context).toBe("");

  await settled(home);
  write(section("is missing"));
  expect(await given()).toEqual(["", ""]);
  await home.run("sync");
  expect(await given()).toEqual(holding("is missing"));
  rmSync(path);
  expect(await given()).toEqual(["", ""]);
});

test("a session in a worktree is given that worktree's notes, which go with the project", async () => {
  await using home = await tempHome({ worker: true });
  home.repository();
  const cwd = join(home.path, "code/shop-fix");
  home.git(home.project, "worktree", "add", "-q", cwd);
  const note = "The Stripe webhook signature check fails in production when the JSON middleware runs first.";
  home.write(join(cwd, ".context/memory/stripe.md"), note);
  const now = session(home, { cwd });
  await now.start();
  await settled(home);
  expect((await now.prompt(QUESTION)).context).toContain(note);
  await home.run("forget", "--project", "shop", "--yes");
  expect(await home.bytesOnDisk()).not.toContain("middleware runs first");
});

test("a prompt does not wait for a long note to be embedded", async () => {
  await using home = await tempHome({ worker: true });
  await started(home);
  await settled(home);
  const sections = Array.from({ length: 40 }, (_, at) => `# Step ${at}\nRestart queue number ${at}.\n`);
  home.write("code/shop/.context/memory/steps.md", sections.join("\n"));
  await home.run("sync", "--no-embed");
  await session(home).prompt(QUESTION);
  using vectors = new Database(join(home.store, "keepsake.vectors.db"));
  expect(vectors.query("SELECT passage_id FROM vectors").all().length).toBeLessThanOrEqual(4);
});

test("a warm worker honours a new pattern, a setting, an exclusion and a forget at the very next call", async () => {
  await using home = await tempHome({ worker: true });
  const past = await home.finishSession([
    { user: "Stripe webhook ticket ACME-123456" },
    ...HISTORY,
    { reply: "The Stripe webhook signature check of ACME-123456 fails in production no more." },
  ]);
  await started(home);
  await settled(home);
  const atPrompt = async () => (await session(home).prompt(QUESTION)).context;
  const searched = () => home.run("search", "stripe webhook ticket", "--json");
  expect(await atPrompt()).toContain("ACME-123456");
  expect(await searched()).toContain("ACME-123456");

  home.configure("[privacy]\npatterns = ['ACME-\\d{6}']");
  for (const text of [await atPrompt(), await searched(), (await session(home).start()).context]) {
    expect(text).toContain("Stripe");
    expect(text).not.toContain("123456");
  }
  home.configure("[inject]\nprompt = false");
  expect(await atPrompt()).toBe("");
  home.configure(`[privacy]\nexclude = [${JSON.stringify(home.project)}]`);
  expect(await atPrompt()).toBe("");
  home.configure("");
  await settled(home);
  expect(await atPrompt()).toContain("Stripe");
  await home.run("forget", past.id, "--yes");
  expect(await atPrompt()).toBe("");
  expect(JSON.parse(await searched())).toEqual([]);
});
