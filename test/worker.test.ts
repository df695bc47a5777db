import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { getPriority } from "node:os";
import { dirname, join } from "node:path";

import { ROOT } from "../src/build/folders";
import { PARAPHRASE, writeHistory } from "./release/smoke";
import { type Home, tempHome } from "./support/home";
import { until } from "./support/until";

type Env = Record<string, string>;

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
