import { expect, test } from "bun:test";

import * as fc from "fast-check";

import { renderSections } from "../src/brief/brief";
import { composeBrief } from "../src/brief/compose";
import { renderGist } from "../src/brief/excerpts";
import { tempHome } from "./support/home";
import type { Step } from "./support/transcript";

async function briefAfter(steps: Step[]) {
  await using home = await tempHome();
  home.transcript(steps);
  await home.run("sync", "--no-embed");
  const brief = await home.json("brief");
  const section = (name) =>
    brief.sections
      .find((found) => found.name === name)
      ?.lines.map(({ text }) => text)
      .join("\n") ?? "";
  return { ...brief, section };
}

test("a brief puts each kind of fact in its section", async () => {
  const { section, deadEnds } = await briefAfter([
    { user: "hi" },
    { reply: "Hello." },
    { user: "Cart totals are off by a cent for three items" },
    { reply: "Let me look at the file." },
    { edit: "src/cart.ts" },
    { reply: "Cart totals are now rounded with toFixed on each line." },
    { user: "The totals are still wrong" },
    { edit: "src/money.ts" },
    { reply: "The root cause is floating point addition in sumLines." },
    { user: "Never store prices as floats" },
    { command: "git commit -am x", output: "[main abc1234] Count in cents" },
    { edit: "src/tax.ts" },
    { command: "npm test | tail", output: "2 failed, 8 passed" },
    { user: "Convert the invoice export as well" },
    { reply: "The invoice export holds integer cents now.\n\nNext steps:\n- Migrate the stored coupons" },
  ]);
  expect(section("goal")).toStartWith('"Cart totals are off by a cent');
  expect(section("state")).toContain("Failed when last run: npm test (2 failed, 8 passed)");
  expect(section("state")).toContain("Edited after it: tax.ts");
  expect(section("next")).toContain("Migrate the stored coupons");
  expect(section("deadEnds")).toMatch(/toFixed.*still wrong/);
  expect(section("instructions")).toBe('"Never store prices as floats"');
  expect(section("decisions")).toContain("floating point addition");
  expect(section("commits")).toBe("abc1234 Count in cents");
  expect(section("files")).toBe("src/tax.ts, src/money.ts, src/cart.ts");
  expect(section("course")).not.toContain("Let me look");
  expect(deadEnds.map(({ files }) => files)).toEqual([["src/cart.ts"]]);
});

test("a check that passed in the end is no failure, whatever it logged", async () => {
  const { section } = await briefAfter([
    { user: "Make the retry test pass" },
    { command: "bun test retry", output: "1 fail", failed: true },
    { edit: "retry.ts" },
    { command: "bun test | tail", output: "error: connection refused\n9 pass\n0 fail" },
  ]);
  expect(section("state")).toContain("The last check passed (bun test)");
  expect(section("state")).toContain("The record ends mid-work");
  expect(section("state")).not.toContain("Failed");
});

test("work that was rewound is a dead end, and nothing else", async () => {
  await using home = await tempHome();
  const transcript = home.transcript([
    { user: "Speed up the product page" },
    { reply: "It is slow in two places." },
  ]);
  const fork = transcript.parent;
  transcript.add(
    { user: "Put Redis in front" },
    { edit: "redis.ts" },
    { reply: "Memoised through a sidecar." },
  );
  transcript.parent = fork;
  transcript.add(
    { user: "Add an index on sku" },
    { edit: "schema.sql" },
    { reply: "The index is in place." },
  );
  await home.run("sync", "--no-embed");
  const brief = await home.json("brief");
  expect(brief.text).toContain('Rewound by the user: "Put Redis in front", which had changed redis.ts');
  expect(brief.text).not.toContain("sidecar");
  expect(brief.files).toEqual(["schema.sql"]);
});

test("a Japanese session gets its sections", async () => {
  const { section } = await briefAfter([
    { user: "カートの合計金額を修正してください" },
    { reply: "丸め処理を追加しましたが、うまくいかなかったので元に戻しました。" },
    { edit: "cart.ts" },
    {
      reply:
        "金額を整数で計算するように変更し、すべての単体テストが通ることを確かめました。次のステップはクーポンの移行です。",
    },
  ]);
  expect(section("deadEnds")).toContain("丸め処理");
  expect(section("state")).toContain("金額を整数で");
  expect(section("next")).toBe("次のステップはクーポンの移行です。");
});

test("a very long session keeps its goal, an old rule and its end, and says nothing twice", async () => {
  const round = (n): Step[] => [
    { edit: `part${n}.ts` },
    { reply: `Module part${n} is ported. The whole suite is green again after this change.` },
  ];
  const rounds = (from, count) => Array.from({ length: count }, (_, n) => round(from + n)).flat();
  const { text } = await briefAfter([
    { user: "Port the billing service to the new queue" },
    ...rounds(0, 100),
    { user: "Never touch the ledger tables" },
    ...rounds(100, 1000),
    { user: "Now port the mailer too" },
    { reply: "The mailer waits for credentials." },
  ]);
  expect(text.length).toBeLessThanOrEqual(6000);
  for (const fact of ["Port the billing service", "Never touch the ledger", "waits for credentials"])
    expect(text).toContain(fact);
  expect(text.split("suite is green").length).toBeLessThanOrEqual(2);
});

test("a brief follows its session, its size setting and the repository", async () => {
  await using home = await tempHome();
  home.repository();
  const filler = Array.from({ length: 80 }, (_, n) => `Widget w${n} renders column c${n} lazily.`).join(" ");
  const transcript = home.transcript([{ user: "Tidy the dashboard widgets" }, { reply: filler }]);
  await home.run("sync", "--no-embed");
  expect((await home.run("brief")).length).toBeGreaterThan(2000);

  transcript.add({ user: "Rename the sidebar too" }, { reply: "It is called the drawer." });
  await home.run("sync", "--no-embed");
  home.configure("[brief]\nmax_chars = 1000");
  home.git(home.project, "checkout", "-qb", "other");
  home.write("code/shop/new.ts", "");
  const text = await home.run("brief", transcript.id.slice(0, 6));
  expect(text.length).toBeLessThanOrEqual(1000);
  expect(text).toContain("called the drawer");
  expect(text).toMatch(/Now on other at \w{7}, not the session's branch\. 1 path uncommitted/);
});

test("brief, sessions and log keep to the project unless asked", async () => {
  await using home = await tempHome();
  const other = home.transcript([{ user: "The other client's secret plan" }], {
    cwd: home.folder("code/bank"),
  });
  const ids = [1, 2, 3].map(
    (day) => home.transcript([{ user: `Job of day ${day}` }], { at: `2026-03-0${day}T12:00Z` }).id,
  );
  await home.run("sync", "--no-embed");

  expect(await home.exec(["brief", other.id])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("--all"),
  });
  expect(await home.run("brief", other.id, "--all")).toContain("secret plan");
  expect((await home.json("sessions", "--limit", "2", "--offset", "1")).map(({ id }) => id)).toEqual([
    ids[1],
    ids[0],
  ]);
  expect(await home.json("sessions", "--all")).toHaveLength(4);
  expect((await home.run("log", "--since", "2026-03-02")).match(/day \d(?=".*\n- State)|secret/g)).toEqual([
    "day 3",
    "day 2",
  ]);
  expect((await home.exec(["sessions", "--limit", "none"])).code).toBe(1);
});

test("any turns give a brief that fits, is well formed and cites them", () => {
  const pieces = [
    "```",
    "\n",
    "\n- ",
    "| a | b |",
    "## ",
    "**",
    ". ",
    "Reverted ",
    "still wrong ",
    "npm test",
    "[ ] ",
    "😀".repeat(150),
    "。",
    "word ".repeat(90),
  ];
  const text = fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: "grapheme" })), { maxLength: 25 })
    .map((parts) => parts.join(""));
  const turn = fc.record({
    kind: fc.constantFrom(
      "prompt",
      "reply",
      "reply",
      "plan",
      "summary",
      "report",
      "command",
      "edit",
      "commit",
      "task",
      "tasks",
      "interrupt",
    ),
    text,
    detail: fc.option(text, { nil: undefined }),
    outcome: fc.constantFrom(undefined, "ok", "failed", "refused", "open"),
    rewound: fc.constantFrom(false, false, false, true),
  });
  fc.assert(
    fc.property(
      fc.array(turn, { maxLength: 40, size: "max" }),
      fc.integer({ min: 700, max: 6000 }),
      (some, maxChars) => {
        const brief = composeBrief(
          some.map((fields, n) => ({ ...fields, id: n + 1, key: `${n}`, atMs: n })) as any,
          "/shop",
          maxChars,
        );
        expect(renderSections(brief.sections).length).toBeLessThanOrEqual(maxChars);
        expect(renderGist(brief, 600).length).toBeLessThanOrEqual(600);
        for (const line of brief.sections.flatMap(({ lines }) => lines)) {
          expect(line.text.isWellFormed() && !line.text.includes("\n") && line.turnId <= some.length).toBe(
            true,
          );
        }
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

test("what does not work is a dead end only beside a change of course", async () => {
  const { section } = await briefAfter([
    { user: "Add retries to the payment webhook" },
    { reply: "The old retry flag does not work because nothing reads it." },
    { edit: "src/webhook.ts" },
    { reply: "A timer loop does not work because the lambda freezes. I'll use the delay queue instead." },
    { edit: "src/queue.ts" },
    { user: "> please revert the old banner\nShorten this line of the log" },
    { reply: "Shortened." },
  ]);

  expect(section("deadEnds")).toBe("A timer loop does not work because the lambda freezes.");
});

test("a line that opens a list inside one item does not stand over the next item", async () => {
  const { section } = await briefAfter([
    { user: "Which runners should this repository have?" },
    {
      reply:
        "1. A review runner\n\n   It must check:\n   - the frozen schema\n\n2. A summary runner for pull requests",
    },
  ]);

  expect(section("state")).toContain("It must check: the frozen schema. 2. A summary runner");
});

test("work that was cut off names its request", async () => {
  const { section } = await briefAfter([
    { user: "Draft five runner manifests for reviews" },
    { reply: "Drafted." },
    { user: "Open a PR" },
    { command: "git switch -c runners" },
  ]);

  expect(section("state")).toBe('The record ends mid-work on "Open a PR".');
});
