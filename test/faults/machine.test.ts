import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { noClaude, runClaude } from "../support/clients/claude-code";
import { BINARY, type Home, tempHome } from "../support/home";
import { connectMcp } from "../support/mcp";
import { quietHome, session } from "../support/recall";
import { until } from "../support/until";
import { serve } from "../support/web";
import { Chance, LONG, TIMEOUT_MS } from "./chance";
import { canMount, privateMounts } from "./disk";
import {
  examine,
  expectSound,
  expectStoredOnce,
  memoryTitles,
  Said,
  startWorker,
  storedTexts,
} from "./store";

/** Agents give our quickest hooks this long. */
const HOOK_TIMEOUT_MS = 5000;

/** A store with a session and a memory. Marks that must outlast its faults go to a folder of its own. */
async function livedIn(name: string) {
  const home = await quietHome();
  const scratch = await tempHome();
  Object.assign(home.env, { TMPDIR: scratch.path });
  const said = new Said(new Chance(name));
  home.repository();
  said.add(home.transcript(), 20);
  await home.run("sync", "--no-embed");
  await home.run("import", home.write("in/Deploys.md", "They go out on Tuesdays."));
  return {
    home,
    said,
    async [Symbol.asyncDispose]() {
      for (const each of [home, scratch]) await each[Symbol.asyncDispose]();
    },
  };
}

/** Fires each kind of hook. All must exit 0 in time. Gives what the user is told of faults. */
async function runSession(home: Home, said: Said) {
  const now = session(home);
  const told: string[] = [];
  for (const fire of [
    () => now.start(),
    () => home.hook("SessionStart", now.transcript.payload, { map: true }),
    () => now.prompt("Why does the ledger export fail?"),
    () => now.read("src/cart.ts"),
    () => now.fail("npm test", "TypeError: the ledger is undefined"),
    () => (said.add(now.transcript, 5), now.stop()),
    () => home.hook("SessionEnd", now.transcript.payload),
    () => session(home).start(),
  ]) {
    const startMs = performance.now();
    told.push(...(await fire()).message.split("\n"));
    expect(performance.now() - startMs).toBeLessThan(HOOK_TIMEOUT_MS);
  }
  return told.filter((line) => /\.$/.test(line));
}

function isBackedUp(home: Home, text: string) {
  const backups = new Bun.Glob("backups/*.db").scanSync({ cwd: home.store, absolute: true });
  return backups.some((path) => readFileSync(path).includes(text));
}

async function expectNothingLost(home: Home, said: Said) {
  await home.run("sync", "--no-embed");
  expectStoredOnce(home, said);
  expect(memoryTitles(home)).toContain("Deploys");
  expectSound(home);
}

describe.skipIf(!canMount)("on a disk", () => {
  // With some room the store opens, and a write fails part of the way through.
  const rooms = LONG ? [0, 4, 16, 32, 40, 48, 64] : [0, 64];
  test.each([...rooms.map((freeKb) => [freeKb, "no"] as const), [0, "a"] as const])(
    "that has %d KB left, with %s worker, the user is told once, and all is stored when there is room",
    async (freeKb, worker) => {
      await using lived = await livedIn("full");
      const { home, said } = lived;
      await using disk = await privateMounts(home);
      // What is written here afterwards is not on the small disk.
      home.write(".keepsake/keepsake.toml", "worker = true\n");
      disk.shrink();
      if (worker === "a") await startWorker(home);
      disk.fill(freeKb);

      expect(await runSession(home, said)).toEqual([expect.stringContaining("The disk is full.")]);
      const refused = await home.exec(["import", home.write("in/Big.md", "A long fact. ".repeat(15_000))]);
      expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("The disk is full.") });
      expect((await examine(home)).Disk.finding).toContain("full");

      await home.stopWorkers();
      disk.free();
      await expectNothingLost(home, said);
    },
  );

  test("that is read-only, the user is told once, and all is stored when it is writable", async () => {
    await using lived = await livedIn("read-only");
    const { home, said } = lived;
    await using disk = await privateMounts(home);
    disk.makeReadOnly();

    expect(await runSession(home, said)).toEqual([expect.stringContaining("read-only")]);
    expect((await examine(home)).Disk).toMatchObject({
      outcome: "fault",
      finding: expect.stringContaining("read-only"),
    });

    disk.makeWritable();
    await expectNothingLost(home, said);
  });
});

test.each(LONG ? ["a", "no"] : ["a"])(
  "a lock that is held through a whole session, with %s worker, is told of once, and costs no turn",
  async (worker) => {
    await using lived = await livedIn("locked");
    const { home, said } = lived;
    if (worker === "a") await startWorker(home);
    {
      using holder = new Database(join(home.store, "keepsake.db"));
      holder.run("BEGIN IMMEDIATE");
      expect(await runSession(home, said)).toEqual([expect.stringContaining("locked")]);
    }
    await expectNothingLost(home, said);
  },
);

test.each(LONG ? ["SIGSTOP", "SIGKILL"] : ["SIGKILL"])(
  "a worker that gets %s in the middle of a hook delays it little, is replaced, and costs no turn",
  async (signal) => {
    await using lived = await livedIn("struck");
    const { home, said } = lived;
    const pid = await startWorker(home);
    const now = session(home);
    said.add(now.transcript, 5);
    {
      // Keeps the worker in the hook until the signal comes.
      using holder = new Database(join(home.store, "keepsake.db"));
      holder.run("BEGIN IMMEDIATE");
      const startMs = performance.now();
      const stopping = now.stop();
      await Bun.sleep(400);
      process.kill(pid, signal);
      holder.run("ROLLBACK");
      expect((await stopping).message).toBe("");
      expect(performance.now() - startMs).toBeLessThan(HOOK_TIMEOUT_MS);
    }
    expect(await runSession(home, said)).toEqual([]);
    await until(() => home.workers().length === 1 && home.workers()[0] !== pid);
    await until(() => storedTexts(home).length >= said.texts.length);
    expectStoredOnce(home, said);
  },
);

test("a vector file that is removed under the worker troubles no hook, and is made again", async () => {
  await using lived = await livedIn("vectors");
  const { home, said } = lived;
  await startWorker(home);
  await session(home).prompt("Why does the ledger export fail?");
  rmSync(join(home.store, "keepsake.vectors.db"));

  expect(await runSession(home, said)).toEqual([]);
  await until(async () => (await home.json("status")).embedding.pending === 0);
  expect(existsSync(join(home.store, "keepsake.log"))).toBe(false);
});

const PAGE_BYTES = 4096;

/** Each gives the damaged file's bytes, or nothing for a file that is gone. */
const DAMAGE: [string, (bytes: Buffer, chance: Chance) => Buffer | undefined][] = [
  ["deleted", () => undefined],
  ["emptied", (bytes) => bytes.subarray(0, 0)],
  ["cut short", (bytes) => bytes.subarray(0, bytes.length / 2)],
  ...Array(LONG ? 40 : 1).fill([
    "overwritten in one page",
    (bytes, chance) => {
      const start = chance.below(bytes.length / PAGE_BYTES) * PAGE_BYTES;
      return bytes.fill(0xa5, start, start + PAGE_BYTES);
    },
  ]),
];

test.each(DAMAGE.map((row, at) => [...row, at] as const))(
  "when the database is %s, doctor brings back memories, and sessions whose transcripts are gone",
  async (_, damage, at) => {
    await using lived = await livedIn("damage");
    const { home, said } = lived;
    await home.run("sync");
    rmSync(join(home.path, ".claude"), { recursive: true });
    const database = join(home.store, "keepsake.db");
    const bytes = damage(readFileSync(database), new Chance(`damage ${at}`));
    if (bytes) writeFileSync(database, bytes);
    else rmSync(database);

    const told = await runSession(home, said);
    // A page that no hook reads is found by the next backup, or by doctor.
    if (at < 3 || told.length > 0) expect(told).toEqual([expect.stringContaining("Run `keepsake doctor`")]);
    const { Database: check } = await examine(home);
    if (at < 3 || check.outcome !== "ok") expect(check.outcome).toBe("repaired");
    if (bytes?.length && check.outcome === "repaired")
      expect(readdirSync(home.store).join()).toContain("keepsake.db.damaged-");
    await expectNothingLost(home, said);
  },
  TIMEOUT_MS,
);

test("damage that only the worker meets is told, and does not spoil the backup", async () => {
  await using lived = await livedIn("unseen");
  const { home, said } = lived;
  await home.run("sync");
  // SQLite copies the bytes of the word index into a backup without looking at them.
  const [{ block }] = home.query("SELECT block FROM passage_terms_data ORDER BY length(block) DESC LIMIT 1");
  const database = join(home.store, "keepsake.db");
  const bytes = readFileSync(database);
  const start = bytes.indexOf(block.subarray(0, 64));
  writeFileSync(database, bytes.fill(0xa5, start, start + 64));
  const [backup] = readdirSync(join(home.store, "backups"));
  utimesSync(join(home.store, "backups", backup), 0, 0);

  await home.hook("SessionEnd", {}, { env: { KEEPSAKE_WORKER: "" } });
  await until(() => home.workers().length === 0);

  expect((await session(home).start()).message).toContain("damaged");
  expect((await session(home).start()).message).not.toContain("damaged");
  expect((await examine(home)).Database.finding).toContain("is back in its place");
  await expectNothingLost(home, said);
});

test("a memory reaches the backup by itself, and servers that outlive a restore write to the restored store", async () => {
  await using home = await tempHome({ worker: true });
  await using web = await serve(home);
  await using mcp = await connectMcp(BINARY, home.project, home.env);
  await mcp.call("memorize", { mnemonic: "Deploys", content: "They go out on Tuesdays." });
  await until(() => isBackedUp(home, "Tuesdays"));
  await home.stopWorkers();
  home.query("PRAGMA wal_checkpoint(TRUNCATE)");
  home.write(".keepsake/keepsake.db", "damaged ".repeat(1000));

  expect((await examine(home)).Database.outcome).toBe("repaired");
  await web.api("POST /memories", { mnemonic: "From the page", content: "It is kept." });
  await mcp.call("memorize", { mnemonic: "From the model", content: "So is this." });
  expect(memoryTitles(home)).toEqual(["Deploys", "From the model", "From the page"]);
});

test.if(LONG)("a backup that a large store put off is made a little later", async () => {
  await using home = await quietHome();
  await home.run("sessions");
  home.query("INSERT INTO facts VALUES ('ballast', hex(zeroblob(10000000)))");
  await startWorker(home);
  await home.run("memorize", "Deploys", "They go out on Tuesdays.");
  await Bun.sleep(3000);
  expect(isBackedUp(home, "Tuesdays")).toBe(false);
  await until(() => isBackedUp(home, "Tuesdays"));
});

/** Starts a worker on a long transcript, and freezes its child while that holds the write lock. */
async function stuckCatchingUp(home: Home, said: Said) {
  said.add(home.transcript(), 4000);
  await home.hook("SessionStart", { source: "startup" });
  const { pid } = await until(async () => (await home.json("status")).worker);
  using probe = new Database(join(home.store, "keepsake.db"));
  const child = await until(() => Number(Bun.spawnSync(["pgrep", "-P", `${pid}`]).stdout.toString()));
  for (let isHeld = false; !isHeld;) {
    process.kill(child, "SIGCONT");
    await Bun.sleep(5);
    process.kill(child, "SIGSTOP");
    await Bun.sleep(5);
    isHeld = await Promise.try(() => probe.run("BEGIN IMMEDIATE; ROLLBACK")).then(
      () => false,
      () => true,
    );
  }
  return { [Symbol.dispose]: () => void Bun.spawnSync(["kill", "-CONT", `${child}`]) };
}

test("a worker that is stuck with the write lock is stopped by doctor", async () => {
  await using home = await tempHome({ worker: true });
  const said = new Said(new Chance("stuck"));
  using _stuck = await stuckCatchingUp(home, said);
  expect((await examine(home)).Database).toMatchObject({
    outcome: "repaired",
    finding: expect.stringContaining("worker"),
  });
  expect(storedTexts(home)).toHaveLength(said.texts.length);
});

test.if(LONG)(
  "a worker that is stuck with the write lock frees itself, and stores what hooks left",
  async () => {
    await using home = await tempHome({ worker: true });
    const said = new Said(new Chance("stuck"));
    using _stuck = await stuckCatchingUp(home, said);
    expect(await runSession(home, said)).toEqual([]);
    await Bun.sleep(290_000);
    await until(() => storedTexts(home).length >= said.texts.length);
    expectStoredOnce(home, said);
  },
  TIMEOUT_MS,
);

test.each([
  ["is missing", undefined],
  ["never answers", "#!/bin/sh\nexec /bin/sleep 30\n"],
])("where git %s, hooks go on in time, and doctor names it", async (_, script) => {
  await using lived = await livedIn("git");
  const { home, said } = lived;
  home.git(home.project, "commit", "-q", "--allow-empty", "-m", "Move on");
  if (script) chmodSync(home.write("bin/git", script), 0o700);
  home.env.PATH = home.folder("bin");

  expect(await runSession(home, said)).toEqual([]);
  expect((await examine(home, "--dry-run")).Git.outcome).toBe("warning");
  home.env.PATH = "/usr/bin:/bin";
  await expectNothingLost(home, said);
});

test.skipIf(noClaude)(
  "a session whose folder is deleted under the real client is captured to its end",
  async () => {
    await using home = await quietHome();
    home.write("code/shop/leave.sh", `rm -r '${home.project}'\n`);
    home.write(".claude/settings.json", JSON.stringify({ permissions: { allow: ["Bash(sh leave.sh)"] } }));
    await home.run("install");
    const { output } = await runClaude({
      home: home.path,
      cwd: home.project,
      env: { KEEPSAKE_WORKER: "off" },
      prompts: ["Remove this checkout."],
      replies: [{ tools: [{ name: "Bash", input: { command: "sh leave.sh" } }] }, { text: "It is gone." }],
    });
    expect(existsSync(home.project)).toBe(false);
    expect(storedTexts(home), output).toContain("It is gone.");
  },
);

test("a command in a folder that was deleted names the cause", async () => {
  await using home = await quietHome();
  home.launcher = ["sh", "-c", 'rmdir "$PWD" && exec "$@"', "sh"];
  expect(await home.exec(["doctor"])).toMatchObject({ code: 1, stderr: expect.stringContaining("deleted") });
});
