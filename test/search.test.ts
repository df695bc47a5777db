import { Database } from "bun:sqlite";
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { tempHome } from "./support/home";
import { until } from "./support/until";

const PAYMENTS = [
  { user: "Customers are being charged twice when the payment webhook is retried." },
  { reply: "Let me look at the handler." },
  { command: "bun test billing", output: "error: ECONNREFUSED 127.0.0.1:54329", failed: true },
  { reply: "The handler was not idempotent. It now stores each Stripe event id and skips repeats." },
  { user: "Now rename the footer link." },
  { reply: "The footer link now reads Imprint." },
];
const PHOTOS = [
  { user: "Thumbnails on the product page are blurry on phones." },
  { reply: "They were scaled up from 80 pixels. buildSrcSet now offers a sharper file for dense screens." },
];
const JAPANESE = [{ user: "在庫の同期が夜中に止まります" }, { reply: "接続のタイムアウトを延ばしました。" }];
const NOTE =
  "---\ndescription: How releases work\n---\n## Rollback\nRun the undeploy script.\n\n## Freeze\nNothing ships on Fridays.\n";

describe("in a project with sessions, a note and a memory", () => {
  let home, other, payments, photos, japanese;

  beforeAll(async () => {
    home = await tempHome();
    other = home.folder("code/bank");
    payments = home.transcript(PAYMENTS, { at: "2026-03-09T10:00Z", branch: "fix-billing" });
    photos = home.transcript(PHOTOS, { at: "2026-05-02T10:00Z" });
    japanese = home.transcript(JAPANESE, { at: "2026-05-03T10:00Z" });
    home.transcript([{ user: "Reconcile the vault ledger." }, { reply: "It balances." }], { cwd: other });
    home.write("code/shop/.context/memory/releases.md", NOTE);
    await home.run("sync");
    await home.run(
      "memorize",
      "staging database",
      "It listens on port 6543, behind PgBouncer.",
      "--tag",
      "ops",
    );
  });
  afterAll(() => home[Symbol.asyncDispose]());

  test("a session is found in other words, and a question comes with its answer", async () => {
    const [hit] = await home.json("search", "people billed two times for one order");
    expect(hit).toMatchObject({
      session: payments.id,
      date: "2026-03-09",
      branch: "fix-billing",
      who: "user",
    });
    expect(hit.text).toContain("[agent] The handler was not idempotent");
    expect(hit.text).not.toContain("footer");
  });

  test("an error, part of a name and a Japanese word are found by their words", async () => {
    expect((await home.json("search", "ECONNREFUSED"))[0]).toMatchObject({
      who: "failed command",
      words: ["econnrefused"],
    });
    expect((await home.json("search", "src set"))[0].session).toBe(photos.id);
    expect((await home.json("search", "同期"))[0]).toMatchObject({ session: japanese.id, words: ["同期"] });
  });

  test("a note's hit names its file, heading and line, and opens that section", async () => {
    const [hit] = await home.json("search", "can we ship on a friday");
    expect(hit).toMatchObject({ heading: "Freeze", line: 7, path: expect.stringContaining("releases.md") });
    const shown = await home.run("show", hit.id);
    expect(shown).toContain("Nothing ships on Fridays");
    expect(shown).not.toContain("undeploy");
  });

  test("a memory is one hit, shows its fact and opens by its id", async () => {
    const hits = await home.json("search", "staging database port", "--tag", "ops");
    expect(hits).toMatchObject([{ kind: "memories", text: expect.stringContaining("6543") }]);
    expect(await home.run("show", hits[0].id)).toContain("Tags: ops");
  });

  test("show opens a hit with the turns around it, and a session as its brief", async () => {
    const [hit] = await home.json("search", "idempotent");
    const shown = await home.run("show", hit.id, "--around", "2");
    expect(shown).toMatch(/charged twice[^]*bun test billing \(failed\)[^]*the hit[^]*rename the footer/);
    expect(await home.run("show", hit.id, "--around", "1")).not.toContain("Imprint");
    expect(await home.run("show", payments.id.slice(0, 8))).toBe(await home.run("brief", payments.id));
  });

  test("filters apply before the cut", async () => {
    const query = ["search", "payment webhook retried on the product page", "--limit", "1"];
    expect((await home.json(...query))[0].session).toBe(payments.id);
    expect((await home.json(...query, "--since", "2026-04-01", "--in", "sessions"))[0].session).toBe(
      photos.id,
    );
    expect(await home.json(...query, "--until", "2026-01-01")).toEqual([]);
  });

  test("another project stays behind its wall, and the user is told that it has more", async () => {
    const walled = await home.exec(["search", "vault ledger"]);
    expect(walled.stdout).not.toContain("vault");
    expect(walled.stderr).toContain("--all");
    const [hit] = await home.json("search", "vault ledger", "--all");
    expect(hit.project).toBe("bank");
    expect(await home.exec(["show", hit.id])).toMatchObject({ code: 1, stdout: "" });
    expect(await home.run("show", hit.id, "--all")).toContain("It balances.");
  });

  test("what another project holds does not move a score here", async () => {
    const before = await home.json("search", "payment webhook");
    home.transcript(Array(20).fill({ reply: "The payment webhook again." }), { cwd: other });
    await home.run("sync");
    expect(await home.json("search", "payment webhook")).toEqual(before);
  });

  test("a query is text, whatever it would mean to the word index", async () => {
    const hits = await home.json("search", `"idempotent* NOT NEAR(handler, 'x') terms: ^{-} %_\\`);
    expect(hits[0].session).toBe(payments.id);
    expect(await home.json("search", `"*( )`)).toBeArray();
  });

  test.each([
    [["search", "x", "--in", "emails"], '--in does not take "emails".\nName one of: sessions, notes'],
    [["search", "x", "--since", "03/04/2026"], "2026-03-09"],
    [["show", "p99999"], "Search again"],
    [["show", "voice"], "No session, memory or note"],
  ])("%j is refused with a remedy", async (args, remedy) => {
    expect(await home.exec(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(remedy) });
  });

  test.each([
    "Customers get charged twice again when Stripe retries the webhook",
    "which port does the staging database listen on?",
    "how do I rollback a release, is there an undeploy script?",
  ])("even this small store speaks at: %s", async (prompt) => {
    expect((await home.hook("UserPromptSubmit", { prompt })).context).toMatch(/idempotent|6543|undeploy/);
  });

  test.each([
    "Add a wishlist to the product page so that customers can save items",
    "What is the difference between a process and a thread?",
    "Dockerイメージを用意してください",
  ])("and is silent at: %s", async (prompt) => {
    expect((await home.hook("UserPromptSubmit", { prompt })).context).toBe("");
  });

  test("the database needs no extension to be read", () => {
    expect(home.query("PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }]);
  });
});

test("until passages are embedded a search goes by words, and says so", async () => {
  await using home = await tempHome();
  home.transcript(PAYMENTS);
  await home.run("sync", "--no-embed");
  expect(await home.exec(["search", "idempotent"])).toMatchObject({
    stdout: expect.stringContaining("Stripe event id"),
    stderr: expect.stringContaining("by words alone"),
  });
  await home.run("sync");
  expect((await home.exec(["search", "idempotent"])).stderr).toBe("");
});

test("a word near in meaning counts, even before anything is embedded, and the query's own word counts for more", async () => {
  await using home = await tempHome();
  const [same, near, other] = ["halt", "pause", "rename"].map((verb, day) =>
    home.transcript([{ user: `Please ${verb} the nightly export.` }], { at: `2026-03-1${day}` }),
  );
  await home.run("sync", "--no-embed");
  const hits = await home.json("search", "export halt");
  expect(hits.map((hit) => hit.session)).toEqual([same.id, near.id, other.id]);
});

test("of two like passages, the one amid talk on the subject comes first", async () => {
  await using home = await tempHome();
  const shared = { reply: "The limit on failed login attempts is now five." };
  const amid = (text, at) => home.transcript([{ user: text }, shared], { at });
  const onSubject = amid(
    "Attackers guess passwords, so lock an account out after wrong tries.",
    "2026-03-01",
  );
  amid("Paint the marketing banner green, and centre the newsletter illustration.", "2026-03-02");
  await home.run("sync");
  expect((await home.json("search", "limit on failed login attempts"))[0].session).toBe(onSubject.id);
});

test("a vector file that is missing, damaged or another store's is made again", async () => {
  await using home = await tempHome();
  await using stranger = await tempHome();
  home.transcript(PAYMENTS);
  stranger.transcript([...PHOTOS, ...JAPANESE]);
  await Promise.all([home.run("sync"), stranger.run("sync")]);
  const file = join(home.store, "keepsake.vectors.db");

  for (const spoil of [
    () => rmSync(file),
    () => writeFileSync(file, "no database ".repeat(900)),
    () => copyFileSync(join(stranger.store, "keepsake.vectors.db"), file),
  ]) {
    spoil();
    expect((await home.json("sync")).embedded).toBe(5);
  }
  expect(await home.run("search", "people billed two times")).toContain("idempotent");
});

test("a forgotten session leaves neither a term nor a vector", async () => {
  await using home = await tempHome();
  const secret = home.transcript([{ user: "The codename is zqxjkvbw." }, { reply: "Noted." }]);
  home.transcript(PHOTOS);
  await home.run("sync");
  await home.run("forget", secret.id, "--yes");

  expect(await home.bytesOnDisk()).not.toContain("qxjkvbw");
  using vectors = new Database(join(home.store, "keepsake.vectors.db"));
  expect(vectors.query("SELECT count(*) FROM vectors UNION ALL SELECT count(*) FROM signs").values()).toEqual(
    [[2], [2]],
  );
});

test("rewound work ranks below what replaced it, and says so", async () => {
  await using home = await tempHome();
  const session = home.transcript([{ user: "Hello" }, { reply: "Ready." }]);
  const start = session.parent;
  session.add({ user: "Cache the basket in Redis." });
  session.add({ reply: "The basket cache is in Redis." }).parent = start;
  session.add(
    { user: "Cache the basket in memory." },
    { reply: "The basket cache is in memory, with no Redis." },
  );
  await home.run("sync");

  const [kept, rewound] = await home.json("search", "basket cache in Redis");
  expect(kept).toMatchObject({ text: expect.stringContaining("in memory"), labels: [] });
  expect(rewound.labels).toEqual([expect.stringContaining("rewound")]);
});

test("a date in the query picks between sessions that are otherwise alike", async () => {
  await using home = await tempHome();
  const steps = [{ user: "Upgrade the mailer." }, { reply: "The mailer is upgraded." }];
  const march = home.transcript(steps, { at: "2025-03-10" });
  const august = home.transcript(steps, { at: "2025-08-10" });
  await home.run("sync");

  expect((await home.json("search", "mailer upgrade"))[0].session).toBe(august.id);
  expect((await home.json("search", "mailer upgrade in March 2025"))[0].session).toBe(march.id);
});

test("the worker, which keeps shelves in memory, sees every addition, edit and removal", async () => {
  await using home = await tempHome({ worker: true });
  const note = (text) => home.write("code/shop/.context/memory/office.md", text);
  const found = async (query) => (await home.json("search", query)).map((hit) => hit.text).join("\n");
  note("The dog must be walked at noon.");
  home.transcript(PHOTOS);
  await home.run("sync");
  await home.hook("SessionStart", { source: "startup" });
  await until(async () => (await home.json("status")).worker);
  expect(await found("puppy exercise")).toContain("walked at noon");
  expect(await found("fuzzy pictures on mobile")).toContain("blurry");

  note("Water the ferns every Monday.");
  home.transcript(PAYMENTS);
  await home.run("sync");
  expect(await found("people billed two times")).toContain("idempotent");
  expect(await found("dog walked")).not.toContain("noon");
  note("The espresso machine needs descaling.");
  expect(await found("coffee maker upkeep")).toContain("descaling");
});
