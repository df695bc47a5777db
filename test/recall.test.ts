import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";

import type { Home } from "./support/home";
import { HISTORY, QUESTION, quietHome, session } from "./support/recall";
import type { Step } from "./support/transcript";

const SILENCE = { context: "", message: "" };
const LONG_AGO = { at: "2020-03-09T10:00:00Z" };
const hitId = (context: string) => /\[(p\d+)\]/.exec(context)![1]!;

function commit(home: Home, subject: string, files: Record<string, string> = {}) {
  for (const [path, text] of Object.entries(files)) home.write(join(home.project, path), text);
  home.git(home.project, "add", "-A");
  home.git(home.project, "commit", "-qm", subject);
  return home.git(home.project, "rev-parse", "--short", "HEAD");
}

describe("at a prompt", () => {
  test("past work comes with its date, speaker and source, once a context, and again after compaction", async () => {
    await using home = await quietHome();
    const past = await home.finishSession(HISTORY, LONG_AGO);
    const now = session(home);
    const { context, message } = await now.prompt(QUESTION);
    expect(context).toMatch(
      new RegExp(`\\[p\\d+\\] 2020-03-09, (user|agent), session ${past.id.slice(0, 8)}`),
    );
    expect(context).toContain("raw request body");
    expect(message).toMatch(/^keepsake: recalled 1 passage \(p\d+\)$/);
    expect(await now.prompt(QUESTION)).toEqual(SILENCE);
    await now.start("compact");
    expect((await now.prompt(QUESTION)).context).toBe(context);
  });

  test("chores, new subjects, the client's prompts and the running session get nothing", async () => {
    await using home = await quietHome();
    await home.finishSession([...HISTORY, { user: "commit and push" }, { reply: "Committed and pushed." }]);
    const now = session(home);
    const own = "Why does the thumbnail resizer run out of memory on panorama uploads?";
    now.transcript.add(
      { user: own },
      { reply: "The thumbnail resizer decodes whole panorama uploads in memory." },
    );
    await now.stop();
    for (const prompt of [
      "commit and push",
      "thanks!",
      "Add a dark mode to the settings page",
      `<task-notification>${QUESTION}`,
      own,
    ])
      expect(await now.prompt(prompt)).toEqual(SILENCE);
  });

  test("a chore that recurs, or is on another pull request, is not matched with its earlier runs", async () => {
    await using home = await quietHome();
    const chore = (number: number) => `check the review comments by coderabbit on PR #${number}`;
    const run = (number: number) =>
      home.finishSession([{ user: chore(number) }, { reply: "CodeRabbit left two review comments." }]);
    await run(23);
    expect((await session(home).prompt(chore(23))).context).toContain("two review comments");
    expect(await session(home).prompt(chore(24))).toEqual(SILENCE);
    await run(24);
    await run(25);
    expect(await session(home).prompt("check the review comments by coderabbit")).toEqual(SILENCE);
  });

  test("a bare request about one ticket gets nothing that does not name it", async () => {
    await using home = await quietHome();
    const reply = "The audit of github.com/acme/storefront found a leaking pull handler.";
    await home.finishSession([{ user: "audit storefront" }, { reply }]);
    const ask = async (prompt: string) => (await session(home).prompt(prompt)).context;
    expect(await ask("audit storefront https://github.com/acme/storefront/pulls")).toContain("leaking");
    expect(await ask("audit storefront https://github.com/acme/storefront/pull/7")).toBe("");
  });

  test("a prompt that is sent again is not answered with its unanswered self", async () => {
    await using home = await quietHome();
    await home.finishSession([{ user: QUESTION }]);
    expect(await session(home).prompt(QUESTION)).toEqual(SILENCE);
  });

  test("at most three hits come, in at most 2,000 characters, also for a megabyte of paste", async () => {
    await using home = await quietHome();
    for (let at = 0; at < 4; at++)
      await home.finishSession([
        { user: QUESTION },
        { reply: `${QUESTION} Finding ${at}. ${"Some more detail follows here. ".repeat(40)}` },
      ]);
    for (let at = 0; at < 8; at++)
      await home.finishSession([{ user: `Topic ${at}` }, { reply: `Unrelated answer ${at}.` }]);
    const { context } = await session(home).prompt(`${QUESTION}${" ".repeat(1_000_000)}`);
    expect(context.match(/^\[p\d+\]/gm)!.length).toBeLessThanOrEqual(3);
    expect(context.length).toBeLessThanOrEqual(2000);
  });

  test("an older decision never comes without the newer", async () => {
    await using home = await quietHome();
    await home.finishSession(
      [
        { user: "Compare eviction, persistence and latency of the candidates." },
        {
          reply:
            "We decided to use Redis for the session cache, given its eviction, persistence and latency.",
        },
      ],
      LONG_AGO,
    );
    await home.finishSession([
      { user: "Cut hosting costs." },
      { reply: "Switched the session cache from Redis to Memcached." },
    ]);
    const { context } = await session(home).prompt("compare Redis eviction, persistence and latency for me");
    expect(context).toMatch(/Memcached[^]*is newer on this point[^]*decided to use Redis/);
  });

  test("a hit that is rated not useful stops coming, until it is rated useful", async () => {
    await using home = await quietHome();
    await home.finishSession(HISTORY);
    const id = hitId((await session(home).prompt(QUESTION)).context);
    await home.run("rate", id, "--not-useful");
    expect(await session(home).prompt(QUESTION)).toEqual(SILENCE);
    await home.run("rate", id, "--useful");
    expect((await session(home).prompt(QUESTION)).context).toContain(id);
  });

  test("another project's work never comes", async () => {
    await using home = await quietHome();
    await home.finishSession(HISTORY, { cwd: home.folder("code/client") });
    expect(await session(home).prompt(QUESTION)).toEqual(SILENCE);
  });
});

describe("a first prompt", () => {
  test("gets the brief of the session that it carries on, and no other prompt does", async () => {
    await using home = await quietHome();
    const webhook = await home.finishSession(HISTORY, LONG_AGO);
    const last = await home.finishSession([
      { user: "Translate the checkout page into Welsh." },
      { edit: "cy.json" },
      { reply: "Half is done." },
    ]);
    const briefAfter = async (...prompts: string[]) => {
      const now = session(home);
      await now.start();
      let context = "";
      for (const prompt of prompts) ({ context } = await now.prompt(prompt));
      return /# Session (\w{8})/.exec(context)?.[1];
    };
    for (const prompt of ["carry on", "Where were we?", "続けてください"])
      expect(await briefAfter(prompt)).toBe(last.id.slice(0, 8));
    for (const prompt of ["back to the webhook", "now add the retries for refund events"])
      expect(await briefAfter(prompt)).toBe(webhook.id.slice(0, 8));
    expect(await briefAfter("Add a continue button to the login form")).toBeUndefined();
    expect(
      await briefAfter(`Implement the following plan:\n${"Continue the checkout page. ".repeat(40)}`),
    ).toBeUndefined();
    expect(await briefAfter("Add a dark mode", "continue")).toBeUndefined();
  });
});

describe("at a failed command", () => {
  const error = (path: string) =>
    `${path}: error TS2307: Cannot find module 'dayjs' or its type declarations.`;
  const FAILURE: Step[] = [
    { user: "Build it" },
    { command: "npm run build", output: error("src/a.ts(3,19)"), failed: true },
  ];

  test("the way past the same error comes once, whatever its path and line", async () => {
    await using home = await quietHome();
    await home.finishSession([
      ...FAILURE,
      { command: "ls" },
      { command: "npm install dayjs" },
      { edit: "tsconfig.json" },
      { command: "npm run build" },
    ]);
    const now = session(home);
    const { context } = await now.fail("npm run build", error("lib/b.ts(70,2)"));
    expect(context).toContain(
      "It edited tsconfig.json\nIt ran `npm install dayjs`\nThen the same command passed.",
    );
    expect(await now.fail("npm run build", error("lib/c.ts(1,1)"))).toEqual(SILENCE);
    await home.run("rate", hitId(context), "--not-useful");
    expect(await session(home).fail("npm run build", error("lib/b.ts(70,2)"))).toEqual(SILENCE);
  });

  test("an edit where the error pointed is no news for the same error in another file", async () => {
    await using home = await quietHome();
    await home.finishSession([...FAILURE, { edit: "src/a.ts" }, { command: "npm run build" }]);
    expect(await session(home).fail("npm run build", error("lib/b.ts(70,2)"))).toEqual(SILENCE);
    expect((await session(home).fail("npm run build", error("src/a.ts(9,1)"))).context).toContain(
      "It edited src/a.ts",
    );
  });

  test("an error that was never resolved is not presented as fixed", async () => {
    await using home = await quietHome();
    const hidden = { command: "npm run build | tail", output: error("src/a.ts(3,19)") };
    await home.finishSession([
      ...FAILURE,
      { edit: "tsconfig.json" },
      { command: "npm run lint" },
      hidden,
      { reply: "Fixed!" },
    ]);
    expect(await session(home).fail("npm run build", error("src/a.ts(3,19)"))).toEqual(SILENCE);
  });
});

describe("at the first read of a file", () => {
  test("its dead ends, memories and notes come once, and once more for a subagent", async () => {
    await using home = await quietHome();
    home.write("code/shop/src/cart.ts", "");
    home.write("code/shop/.context/memory/money.md", "# Money\nAll rounding lives in `src/cart.ts`.\n");
    await home.finishSession([
      { user: "Speed up the cart total. Don't commit src/cart.ts yet." },
      { edit: "src/cart.ts" },
      {
        reply:
          "Memoising the total in cart.ts didn't work, because prices change between renders. I reverted it.",
      },
    ]);
    await home.run("memorize", "Cart amounts", "src/cart.ts keeps amounts in integer cents.");
    await home.run("memorize", "Other cart", "admin/cart.ts is generated.");
    await home.run("sync");

    const now = session(home);
    const { context, message } = await now.read("src/cart.ts");
    for (const part of ["prices change between renders", "integer cents", "All rounding"])
      expect(context).toContain(part);
    expect(context).not.toMatch(/generated|commit/);
    expect(message).toBe("keepsake: 1 dead end, 1 memory, 1 note on cart.ts");
    expect(await now.read("src/cart.ts")).toEqual(SILENCE);
    expect(await now.read("src/other.ts")).toEqual(SILENCE);
    expect((await now.read("src/cart.ts", { agent_id: "a1" })).context).toBe(context);
  });
});

describe("memory checks itself", () => {
  const code = "export function verify(body: string) {\n  return body.length > 0;\n}\n";

  test("hits and cards say that a file was changed, renamed or deleted, on the branch that is checked out", async () => {
    await using home = await quietHome();
    home.repository();
    commit(home, "Add the webhook", { "src/webhook.ts": code });
    await home.finishSession(HISTORY, LONG_AGO);
    const said = async () => (await session(home).prompt(QUESTION)).context;

    commit(home, "Touch it", { "src/webhook.ts": `${code}// one\n` });
    expect(await said()).toContain("src/webhook.ts changed in 2 commits since");
    home.git(home.project, "checkout", "-qb", "move");
    for (const [from, to] of [
      ["src/webhook.ts", "src/hook.ts"],
      ["src/hook.ts", "src/stripe events.ts"],
    ]) {
      home.git(home.project, "mv", from!, to!);
      commit(home, "Move it");
    }
    expect(await said()).toContain("src/webhook.ts renamed to src/stripe events.ts");
    expect((await session(home).start()).context).toContain("Since then: src/webhook.ts renamed to");
    home.git(home.project, "checkout", "-q", "main");
    expect(await said()).toContain("changed in 2 commits since");
    rmSync(join(home.project, "src/webhook.ts"));
    expect(await said()).toContain("src/webhook.ts moved or deleted");
    commit(home, "Drop it");
    expect(await said()).toContain("src/webhook.ts deleted");
    // What git said is kept for as long as HEAD stays.
    expect(
      (await home.hook("UserPromptSubmit", { prompt: QUESTION }, { env: { PATH: "/nowhere" } })).context,
    ).toContain("deleted");
  });

  test("a memory's label outlasts a pin, and what belongs elsewhere is not checked against this repository", async () => {
    await using home = await quietHome();
    home.repository();
    const bank = { cwd: home.repository("code/bank") };
    commit(home, "Add the webhook", { "src/webhook.ts": code });
    const fact = "Signatures are verified in src/webhook.ts.";
    home.write("in/a.md", `---\nmnemonic: Signatures\nupdated: 2020-01-01\n---\n${fact}`);
    await home.run("import", join(home.path, "in"));
    await home.run("memorize", "Signatures", fact, bank);
    home.write("code/bank/.context/memory/signatures.md", fact);
    await home.run("search", "signatures", bank);
    rmSync(join(home.project, "src/webhook.ts"));
    commit(home, "Drop it");
    // Git dates a commit to the second.
    await Bun.sleep(1100);
    await home.run("pin", "Signatures");

    expect(await home.json("recall", "signatures")).toMatchObject([{ labels: ["src/webhook.ts deleted"] }]);
    expect(await home.run("show", "Signatures")).toContain("src/webhook.ts deleted");
    const hits = await home.json("search", "signatures", "--all");
    const labelled = hits.map((hit: any) => `${hit.project ?? hit.kind}: ${hit.labels}`);
    expect(new Set(labelled)).toEqual(new Set(["notes: ", "bank: ", "memories: src/webhook.ts deleted"]));
  });

  test("a superseded memory never comes alone, pinned or at the file that it names", async () => {
    await using home = await quietHome();
    await home.run("memorize", "Retries", "src/webhook.ts retries three times.");
    await home.run("memorize", "Queue", "Failed events go to the queue.");
    await home.run("link", "Queue", "Retries", "-t", "supersedes");
    expect(await session(home).read("src/webhook.ts")).toEqual(SILENCE);
    await home.run("pin", "Retries");
    expect((await session(home).start()).context).toMatch(/three times.*Superseded by: Queue: Failed events/);
  });

  test("reverted work says so, until the revert is reverted", async () => {
    await using home = await quietHome();
    home.repository();
    const hash = commit(home, "Verify the raw body", { "src/webhook.ts": code });
    await home.finishSession(
      [...HISTORY, { command: "git commit -m x", output: `[main ${hash}] Verify the raw body` }],
      LONG_AGO,
    );
    home.git(home.project, "revert", "--no-edit", "HEAD");
    expect((await session(home).prompt(QUESTION)).context).toContain("Caution: reverted on");
    expect(await home.run("brief")).toContain('"Verify the raw body" was reverted');
    home.git(home.project, "revert", "--no-edit", "HEAD");
    expect((await session(home).prompt(QUESTION)).context).not.toContain("reverted");
  });
});

describe("standing instructions", () => {
  async function homeThatWasTold() {
    const home = await quietHome();
    const said = [
      ["Add a cart page. Use pnpm, not npm.", "commit and push", "Don't commit the lock file yet."],
      ["Please don't use npm here, we're on pnpm", "commit and push", "Don't commit the lock file yet."],
      ["no, install it with pnpm instead of npm", "commit and push", "Don't commit the lock file yet."],
    ];
    for (const prompts of said) home.transcript(prompts.flatMap((user) => [{ user }, { reply: "Done." }]));
    await home.run("sync");
    return home;
  }

  test("what was asked in three sessions, in any words, is suggested once, and one command pins it", async () => {
    await using home = await homeThatWasTold();
    const [suggestion, ...others] = await home.json("suggestions");
    expect(others).toEqual([]);
    expect(suggestion.quotes.map(({ text }) => text)).toContain("Use pnpm, not npm.");
    expect((await session(home).start()).message).toContain(`keepsake suggestions accept ${suggestion.id}`);
    expect((await session(home).start()).message).not.toContain("suggestions");

    await home.run("suggestions", "accept", suggestion.id, "--as", "Install packages with pnpm.");
    expect((await session(home).start()).context).toMatch(/Pinned memories:\n- Install packages with pnpm\./);
    expect(await home.json("suggestions")).toEqual([]);
  });

  test("a dismissed one stays away, however often it is said", async () => {
    await using home = await homeThatWasTold();
    await home.run("suggestions", "dismiss");
    home.transcript([{ user: "Use pnpm, not npm!" }]);
    await home.run("sync");
    expect(await home.json("suggestions")).toEqual([]);
  });
});

describe("nothing is hidden", () => {
  test("`why` shows what was injected and what a prompt would get, and `forget` reaches it", async () => {
    await using home = await quietHome();
    const past = await home.finishSession(HISTORY);
    const now = session(home);
    const { context } = await now.prompt(QUESTION);
    now.transcript.add({ user: QUESTION });
    await now.stop();

    expect(await home.json("why")).toMatchObject([{ kind: "prompt", prompt: QUESTION, text: context }]);
    expect(await home.run("why")).toMatch(/prompt {2}\d+ tokens[^]*why: {2}the best match/);
    expect(await home.run("why", "paint the shed")).toStartWith("Nothing would be injected: ");
    expect(await home.run("why", "carry on")).toContain("the first prompt says to carry on");
    expect(await home.json("why")).toHaveLength(1);

    await home.run("forget", past.id, "--yes");
    expect(await home.bytesOnDisk()).not.toContain("raw request body");
  });

  test("each kind can be turned off", async () => {
    await using home = await quietHome();
    const failed = { command: "make", output: "error: missing separator", failed: true };
    await home.finishSession([...HISTORY, failed, { edit: "Makefile" }, { command: "make" }]);
    await home.run("memorize", "Webhook", "src/webhook.ts needs the secret.");
    await home.run("memorize", "Style", "Tabs.", "--pin");
    const fired = async () => {
      const now = session(home);
      const early = [
        await now.read("src/webhook.ts"),
        await now.fail("make", failed.output),
        await now.prompt(QUESTION),
      ];
      const pinned = (await now.start()).context.includes("Tabs.");
      return [
        ...early.map(({ context }) => context !== ""),
        pinned,
        (await now.prompt("carry on")).context !== "",
      ];
    };
    expect(await fired()).toEqual([true, true, true, true, true]);
    home.configure(
      "[inject]\nfiles = false\nerrors = false\nprompt = false\npinned = false\ncontinuation = false",
    );
    expect(await fired()).toEqual([false, false, false, false, false]);
  });
});
