import { expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { type Home, tempHome } from "../support/home";
import { connect } from "../support/mcp";
import { quietHome, session } from "../support/recall";
import { until } from "../support/until";
import { serve } from "../support/web";
import { Chance, LONG, TIMEOUT_MS } from "./chance";
import { expectNothingLost, livedIn, runSession } from "./lived-in";
import { examine, memoryTitles, startWorker } from "./store";

function isBackedUp(home: Home, text: string) {
  const backups = new Bun.Glob("backups/*.db").scanSync({ cwd: home.store, absolute: true });
  return backups.some((path) => readFileSync(path).includes(text));
}

const PAGE_BYTES = 4096;

/** Each gives the damaged file's bytes, or nothing for a file that is gone. */
const DAMAGE: [string, (bytes: Buffer, chance: Chance) => Buffer | undefined][] = [
  ["deleted", () => undefined],
  ["emptied", (bytes) => bytes.subarray(0, 0)],
  ["cut short", (bytes) => bytes.subarray(0, bytes.length / 2)],
  ...Array(40).fill([
    "overwritten in one page",
    (bytes, chance) => {
      const start = chance.below(bytes.length / PAGE_BYTES) * PAGE_BYTES;
      return bytes.fill(0xa5, start, start + PAGE_BYTES);
    },
  ]),
];

test.each(DAMAGE.map((row, at) => [...row, at] as const).filter((_, at) => LONG || at === 0 || at === 3))(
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
  await using mcp = await connect(home);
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
