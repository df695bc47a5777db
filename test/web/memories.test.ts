import { expect, test } from "bun:test";
import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";

import { type Home, tempHome } from "../support/home";
import { filesUnder } from "../support/machines";
import { until } from "../support/until";
import { press, see, seeAll, serve, useBrowser } from "../support/web";

const open = useBrowser();

/** Through files, so that one command stores them all. */
async function remember(home: Home, contents: Record<string, string>) {
  for (const [title, content] of Object.entries(contents)) home.write(`drafts/${title}.md`, content);
  await home.run("import", join(home.path, "drafts"));
}

test("a memory is written, renamed, rated, pinned, restored, archived and deleted", async () => {
  await using home = await tempHome();
  await using served = await serve(home);
  await using page = await open(served.link);
  await see(page, "No sessions yet");
  await page.keyboard.press("Escape");
  await page.keyboard.press("n");
  await page.getByLabel("Title").fill("Deploys");
  await page.getByLabel("Content").fill(`Deploy on **Tuesday** with ghp_${"x7Qk".repeat(9)}`);
  await page.getByLabel("Tags").fill("ops");
  await page.keyboard.press("Control+Enter");
  await see(page, "A secret or private text in it was masked.");
  await seeAll(page.locator(".prose strong"), ["Tuesday"]);
  expect(await home.json("memories")).toMatchObject([
    { content: "Deploy on **Tuesday** with [redacted]", tags: ["ops"] },
  ]);

  await page.keyboard.press("e");
  await page.getByLabel("Title").fill("Release day");
  await page.getByLabel("Content").fill("Deploy on **Zanzibar** with [redacted]");
  await press(page, "Remove ops");
  await page.getByLabel("Aliases").fill("shipping, weekly");
  await press(page, "Save");
  await see(page, "Also known as");
  await press(page, "Useful");
  await see(page, "Rated useful.");
  await press(page, "Pin");
  await see(page, "Unpin");
  expect(await served.api("GET /memories/shipping,%20weekly")).toMatchObject({
    title: "Release day",
    tags: [],
    pinned: true,
    usefulCount: 1,
  });

  await press(page, "History");
  const latest = page.getByRole("region", { name: "Version 2" });
  await seeAll(latest.locator(".as-typed del"), ["Tuesday"]);
  await seeAll(latest.locator(".as-typed ins"), ["Zanzibar"]);
  await press(page, "Restore");
  await see(page, "Version 3");
  await press(page, "Deploys");
  await press(page, "Archive");
  await see(page, "Bring back");
  await press(page, "Undo");
  await see(page, "Unpin");

  await press(page, "Delete");
  await see(page, "Every version of “Deploys”");
  await press(page, "Delete for good");
  await see(page, "No memories yet");
  expect(await home.bytesOnDisk()).not.toMatch(/zanzibar/i);
  expect(page.faults).toEqual([]);
});

test("an edit of an old version is refused with both shown, and typed text is not dropped unasked", async () => {
  await using home = await tempHome();
  await remember(home, { Cache: "The cache lives for an hour." });
  await using served = await serve(home);
  await using page = await open(served.linkTo("/memories/Cache/edit"));
  await page.getByLabel("Content").fill("The cache lives for a day.");
  await home.run("memorize", "Cache", "The cache lives for a week.");
  // Coming back to the tab loads the newer version, which must not become the edit's base.
  await Promise.all([
    page.waitForResponse(/memories\/Cache/),
    page.evaluate(() => document.dispatchEvent(new Event("visibilitychange"))),
  ]);

  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await press(page, "Sessions");
  await asked;
  await press(page, "Save");
  await seeAll(page.getByRole("alert").locator(".as-typed"), [
    "The cache lives for a week.",
    "The cache lives for a day.",
  ]);
  expect((await served.api("GET /memories/Cache")).content).toContain("week");

  await press(page, "Save mine over it");
  await see(page, "Saved.");
  const { items } = await served.api("GET /memories/Cache/history");
  expect(items.map(({ text }: any) => text.content.split(" ").at(-1))).toEqual(["day.", "week.", "hour."]);
});

test("memories are linked and unlinked, and the queue merges, keeps apart and accepts", async () => {
  await using home = await tempHome();
  await remember(home, {
    "Staging reset": "The staging database is reset every Sunday night.",
    "Staging is reset": "Every Sunday night the staging database gets reset.",
    "Upload limit": "Uploads may be at most 10 MB.",
    "Upload size limit": "Uploads may be at most 20 MB.",
  });
  for (const user of [
    "Use pnpm, not npm.",
    "Please don't use npm here, we're on pnpm",
    "no, install it with pnpm instead of npm",
  ])
    home.transcript([{ user }, { reply: "Done." }]);
  await home.run("sync");
  await using served = await serve(home);
  await using page = await open(served.linkTo("/memories/Upload%20limit"));

  await press(page, "Add a link");
  await press(page, "Derived from");
  await page.getByLabel("Find a memory").fill("staging reset");
  await press(page, /^Staging reset/);
  await seeAll(page.locator(".link-row"), ["Derived fromStaging reset"]);
  await press(page, "Unlink Staging reset");
  await see(page, "Nothing is linked");

  await press(page, "Memories");
  await press(page, "To review");
  await page.getByLabel("Wording").fill("Install with pnpm.");
  await press(page, "Remember");
  await see(page, "Remembered and pinned.");
  const uploads = page.getByRole("region").filter({ hasText: "Upload limit" });
  await see(uploads, "a number or a “not” differs");
  await press(uploads, "Keep both");
  await uploads.waitFor({ state: "detached" });

  await press(page, "Merge…");
  await see(page.getByRole("region", { name: "Result" }), /(?=[^]*is reset every)(?=[^]*gets reset)/);
  expect((await served.api("GET /memories")).total).toBe(5);
  await press(page, "Merge");
  await see(page, "Nothing to review");
  expect((await served.api("GET /memories?archived=true")).items).toMatchObject([{ labels: ["merged"] }]);

  await press(page, "All memories");
  await press(page, "Pinned");
  await seeAll(page.locator(".row-title"), ["Install with pnpm."]);
  expect(page.faults).toEqual([]);
});

test("the queue follows edits, and holds the pairs that `automerge` finds afresh", async () => {
  await using home = await tempHome();
  const text = "The staging database is reset every Sunday night.";
  await remember(home, {
    "Staging reset": text,
    "Staging resets": text,
    "Staging is reset": text,
    Fonts: "Headings are bold.",
  });
  await using served = await serve(home);
  async function expectPairs(count: number) {
    await home.run("sync");
    const afresh = await home.json("automerge", "--threshold", "0.66");
    const queue = await until(async () => {
      const reply = await served.api("GET /duplicates");
      return reply.waiting === 0 && reply.total === count && reply;
    });
    const titles = (pairs: any[]) =>
      pairs.map(({ keep, discard }) => [keep.title ?? keep.mnemonic, discard.title ?? discard.mnemonic]);
    expect(titles(queue.items)).toEqual(titles(afresh));
  }
  await expectPairs(2);
  await served.api("PATCH /memories/Staging%20resets", {
    new_mnemonic: "Lunch",
    content: "Lunch is at noon.",
  });
  await expectPairs(1);
});

test("a long list is paged, and another project's memories show only when asked for", async () => {
  await using home = await tempHome();
  await remember(
    home,
    Object.fromEntries(Array.from({ length: 42 }, (_, at) => [`Fact ${at + 10}`, `Number ${at}.`])),
  );
  await home.run("import", home.write("other/Elsewhere.md", "Of another client."), {
    cwd: home.folder("code/blog"),
  });
  await using served = await serve(home);
  await using page = await open(served.linkTo("/memories?sort=title"));
  await see(page, "1–40 of 42");
  await press(page, "Next");
  await seeAll(page.locator(".row-title"), ["Fact 50", "Fact 51"]);
  await page.goto(`${served.origin}/memories?page=3`);
  await see(page, "41–42 of 42");
  await page.getByLabel("Project").selectOption("blog");
  await seeAll(page.locator(".row-title"), ["Elsewhere"]);
  await page.getByLabel("Project").selectOption("All projects");
  await see(page, "43 memories");
});

test("the team's memories show as theirs as soon as they arrive, and one's own can be shared", async () => {
  await using home = await tempHome();
  home.repository();
  await home.run("team", "on");
  await remember(home, { Mine: "The linter runs before each commit." });
  await using served = await serve(home);
  const folder = join(home.project, ".keepsake-team");
  home.write(
    join(folder, "fridays.md"),
    `---\nuuid: ${crypto.randomUUID()}\nmnemonic: Fridays\n---\n\nNo deploys.\n`,
  );
  await using page = await open(served.linkTo("/memories"));
  await seeAll(page.locator(".row:has([data-tone=team]) .row-title"), ["Fridays"]);

  await press(page, /^Mine/);
  await press(page, "Share with the team");
  await see(page, "Stop sharing");
  expect(readdirSync(folder)).toHaveLength(2);
  await press(page, "Edit");
  await page.getByLabel("Content").fill("The linter runs before each push.");
  await press(page, "Save");
  await see(page, /It is shared, so commit mine-/);

  await home.run("memorize", "Mine", "The linter runs in CI.");
  await page.reload();
  await see(page, "its file lacks the latest change");
  await press(page, "Write its file");
  await see(page, "Shared through the repository");
  expect(Object.values(filesUnder(folder)).join()).toContain("runs in CI");
});

test("a store that is replaced while it runs is the one that it then writes to", async () => {
  await using home = await tempHome();
  await remember(home, { Cache: "The cache lives for an hour." });
  await using served = await serve(home);
  await served.api("GET /memories");
  const database = join(home.store, "keepsake.db");
  home.query("VACUUM INTO ?", `${database}.copy`);
  for (const suffix of ["-wal", "-shm"]) rmSync(database + suffix, { force: true });
  renameSync(`${database}.copy`, database);
  await served.api("PATCH /memories/Cache", { content: "The cache lives for a day." });
  expect(await home.json("memories")).toMatchObject([{ content: "The cache lives for a day." }]);
});
