import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";

import { type Home, tempHome } from "../support/home";
import { session } from "../support/recall";
import { until } from "../support/until";
import { Chance, LONG, TIMEOUT_MS } from "./chance";
import { HOOK_TIMEOUT_MS, livedIn, runSession } from "./lived-in";
import { examine, expectStoredOnce, Said, startWorker, storedTexts } from "./store";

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
