import { expect, test } from "bun:test";

import { type Home, tempHome } from "./support/home";
import type { Step } from "./support/transcript";

const job = (name): Step[] => [
  { user: `Rebuild the ${name} page from scratch` },
  { edit: `${name}.ts` },
  { reply: `The ${name} page renders again.\n\nNext steps:\n- Translate ${name} labels` },
];
const start = async (home: Home, source = "startup", fields = {}, options = {}) =>
  (await home.hook("SessionStart", { source, ...fields }, options)).context;
const lastOf = (card) => /Goal: "Rebuild the (\w+)/.exec(card)?.[1];
const day = (n) => `2026-03-0${n}T12:00Z`;

test("the card describes the last session, names a few before it, and stays short", async () => {
  await using home = await tempHome();
  for (const n of [1, 2, 3, 4, 5]) home.transcript(job(`old${n}`), { at: day(n) });
  const many = (text) => Array.from({ length: 40 }, (_, n) => `${text} number n${n} of the list.`).join("\n");
  const last = home.transcript(
    [
      { user: `Rebuild the cart page. ${many("Mind rule")}` },
      { edit: "cart.ts" },
      {
        reply: `${many("I reverted attempt")}\n${many("Finished piece")}\nNext steps:\n- Translate cart labels`,
      },
    ],
    { at: day(6) },
  );
  await home.run("sync", "--no-embed");
  const card = await start(home);
  expect(card.length).toBeLessThanOrEqual(2000);
  for (const part of [
    last.id.slice(0, 8),
    "claude-code",
    "Rebuild the cart",
    "Dead ends: I reverted",
    "Translate cart labels",
    "old5",
    "keepsake brief",
  ])
    expect(card).toContain(part);
  expect(card).not.toContain("old1");
  expect(await start(home, "resume")).not.toContain("cart");
  expect(await start(home, "startup", {}, { cwd: home.folder("code/bank") })).not.toContain("cart");
});

test("last means just cleared, then this branch, then this worktree; never a slight or scripted session", async () => {
  await using home = await tempHome();
  home.repository();
  const worktree = `${home.path}/code/second`;
  home.git(home.project, "worktree", "add", "-q", worktree, "-b", "second");
  home.transcript(job("branch"), { at: day(1) });
  home.transcript(job("worktree"), { at: day(2), branch: "gone" });
  home.transcript(job("elsewhere"), { at: day(3), branch: "second", cwd: worktree });
  home.transcript(job("scripted"), { at: day(4), scripted: true });
  home.transcript([{ user: "What time is it?" }, { reply: "Noon." }], { at: day(5) });
  await home.run("sync", "--no-embed");
  expect(lastOf(await start(home))).toBe("branch");

  home.git(home.project, "checkout", "-qb", "fresh");
  expect(lastOf(await start(home))).toBe("worktree");

  const cleared = home.transcript(job("cleared"), { at: "2026-02-01T12:00Z", branch: "gone" });
  await home.hook("SessionStart", { ...cleared.payload, source: "startup" });
  await home.hook("SessionEnd", { ...cleared.payload, reason: "clear" });
  expect(lastOf(await start(home, "clear"))).toBe("cleared");
  expect(lastOf(await start(home))).toBe("worktree");
});

test("a running session is shown with its files and not as next steps, until its client dies", async () => {
  await using home = await tempHome();
  await home.hook("Stop", home.transcript(job("cart")).payload);
  const card = await start(home);
  expect(card).toMatch(/Running elsewhere.*cart\.ts/);
  expect(card).not.toContain("Translate");

  home.query("UPDATE sessions SET pid = ?", Bun.spawnSync(["true"]).pid);
  expect(await start(home)).toContain("Translate cart labels");
});

test("the resume setting gives the whole brief, a question first, or nothing", async () => {
  await using home = await tempHome();
  await home.finishSession(job("cart"));
  home.configure('resume = "full"');
  expect(await start(home)).toContain("## Files changed");
  home.configure('resume = "ask"');
  expect(await start(home)).toContain('"Resume from saved context?"');
  home.configure('resume = "off"');
  expect(await start(home)).toBe("");
});

test("after compaction a session gets its own goal, instructions and open work back", async () => {
  await using home = await tempHome();
  await home.finishSession(job("other"));
  const own = home.transcript([
    ...job("cart"),
    { user: "Never touch the ledger tables" },
    { user: "Add the coupon field too" },
    { reply: "Next steps:\n- Validate coupons" },
  ]);
  const context = await start(home, "compact", own.payload);
  for (const part of ["Rebuild the cart", "Never touch the ledger", "Validate coupons"])
    expect(context).toContain(part);
  expect(context).not.toContain("other page");
});

test("a slight session that was just cleared gets a line, and displaces nothing", async () => {
  await using home = await tempHome();
  await home.finishSession([{ user: "Fix the cart totals" }, { edit: "cart.ts" }], {
    at: "2026-03-09T10:00Z",
  });
  const talk = home.transcript([{ user: "How should we split invoices?" }, { reply: "By country." }]);
  await home.hook("SessionEnd", { ...talk.payload, reason: "clear" });
  const { context } = await home.hook("SessionStart", { source: "clear" });

  expect(context).toContain('Goal: "Fix the cart totals"');
  expect(context).toMatch(/Earlier: .* How should we split invoices/);
});

test("the card and the brief say when part of a session was kept out", async () => {
  await using home = await tempHome();
  const session = home.transcript([{ user: "Fix the cart totals" }, { edit: "cart.ts" }]);
  await home.run("pause");
  await home.hook("SessionEnd", session.add({ reply: "Fixed." }).payload);
  await home.run("unpause");

  expect((await home.hook("SessionStart", { source: "startup" })).context).toContain(
    "kept out of the record",
  );
  expect(await home.run("brief")).toContain("kept out of the record");
});

test("compaction restores instructions in any wording, and work that was left to do", async () => {
  await using home = await tempHome();
  const session = home.transcript([
    { user: "Add retries to the payment webhook" },
    { reply: "Retries are in.\n\nStill to do:\n- Update the runbook" },
    { user: "Käytä pnpm-työkalua kaikkialla" },
    { reply: "Selvä." },
    { user: "Now add the dead-letter queue" },
    { edit: "queue.ts" },
  ]);
  const { context } = await home.hook("SessionStart", { ...session.payload, source: "compact" });

  expect(context).toContain("Käytä pnpm-työkalua kaikkialla");
  expect(context).toContain("Open work: Still to do: Update the runbook");
});
