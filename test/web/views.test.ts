import { afterAll, beforeAll, expect, test } from "bun:test";
import { join } from "node:path";

import type { Page } from "playwright-core";

import { type Home, tempHome } from "../support/home";
import { press, see, seeAll, serve, type Served, settled, useBrowser } from "../support/web";

const VIEWS =
  "/ /sessions /memories /memories/new /memories/review /graph /notes /notes/map /notes/check /activity /activity/try".split(
    " ",
  );

const open = useBrowser();

let home: Home;
let served: Served;
let sessionId: string;
beforeAll(async () => {
  home = await tempHome();
  const steps = [
    { user: "Fix the webhook that charges customers twice" },
    { reply: `I will start in \`${"src/very/long/path/".repeat(12)}\`.` },
    { command: "bun test payments", output: "expected 1 charge, found 2", failed: true },
    { edit: "src/webhook.ts" },
    { user: "Now add a unique index on the event id" },
    { reply: "The index is in place and the tests pass. Next, the refund path still needs the same guard." },
  ];
  sessionId = home.transcript(steps, { at: "2026-03-09T10:00Z", branch: "payments" }).id;
  home.transcript([{ user: "Make the footer purple" }, { reply: "It is purple." }], {
    at: "2026-03-02T10:00Z",
  });
  home.transcript([{ user: "Announce each post by webhook" }, { reply: "Done." }], {
    cwd: home.folder("code/blog"),
    at: "2026-02-01T10:00Z",
  });
  const note = (name: string, text: string) => home.write(join(home.project, ".context/memory", name), text);
  note(
    "payments.md",
    "# Payments\n\n## Retries\nEach webhook may come **twice**. See [[releasing]] and [the rest](gone.md).\n",
  );
  note("releasing.md", "# Releasing\n\nA tag goes to production.\n");
  await home.run("sync");
  served = await serve(home);
  await served.api("POST /memories", {
    mnemonic: "Signing",
    content: "Every webhook is signed.",
    tags: ["security"],
  });
  await served.api("POST /memories", {
    mnemonic: "Old checks",
    content: "Callers were told by their address.",
  });
  await served.api("POST /links", { source: "Signing", target: "Old checks", link_type: "supersedes" });
  await home.hook("SessionStart", { source: "startup" }, { map: true });
});
afterAll(async () => {
  await served.stop();
  await home[Symbol.asyncDispose]();
});

const visit = (path: string, at = served) => open(at.linkTo(path));
const hitsOf = (page: Page, kind: string) => page.locator(`.row[data-kind=${kind}]`);
const isInSight = (page: Page, selector: string) =>
  page.locator(selector).evaluate((element) => {
    const { top } = element.getBoundingClientRect();
    return top >= 0 && top < innerHeight;
  });

test("search goes as you type over all three kinds, marks words, filters, and leads to the place", async () => {
  await using page = await visit("/");
  await settled(page);
  await page.keyboard.type("webho");
  for (const kind of ["sessions", "notes", "memories"])
    await see(hitsOf(page, kind).locator("mark"), "webhook");
  expect(await page.getByText("Announce each post").count()).toBe(0);

  await page.getByLabel("Tag").selectOption("security");
  await seeAll(page.locator(".row-title"), ["Signing"]);
  await page.reload();
  await seeAll(page.locator(".row-title"), ["Signing"]);

  await press(page.locator("main"), "Sessions");
  await page.getByLabel("Date").selectOption("Past day");
  await see(page, "Nothing found");
  await press(page, "Pick dates");
  await page.getByLabel("To", { exact: true }).fill("2026-02-15");
  await page.getByLabel("Project").selectOption("All projects");
  await seeAll(page.locator(".row-title"), ["Announce each post by webhook"]);

  await page.goto(`${served.origin}/?q=unique+index+on+the+event+id&in=sessions`);
  await settled(page);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await see(page.locator("[data-wanted=true]"), /index/);
  await page.goBack();
  await press(page.locator("main"), "Notes");
  await page.getByRole("searchbox").fill("webhook twice");
  await hitsOf(page, "notes").filter({ hasText: "twice" }).click();
  await seeAll(page.locator(".prose strong"), ["twice"]);
  expect(page.faults).toEqual([]);
});

test.each([
  ["custo", "customers"],
  ["make the foo", "make the footer"],
  ["producti", "production"],
  ["tag", undefined],
  ["custo.", undefined],
  // Only another project has this word.
  ["announ", undefined],
])("half a word is finished from the project's own: %s", async (typed, completed) => {
  expect((await served.api(`GET /search?typing=true&query=${encodeURIComponent(typed)}`)).completed).toBe(
    completed,
  );
});

test("the timeline narrows by branch and day, and a brief's line leads to its turn", async () => {
  await using page = await visit("/sessions");
  await see(page, "2 sessions, 3 prompts");
  await press(page, /^Mar 2, 2026/);
  await seeAll(page.locator(".row-title"), ["Make the footer purple"]);
  await press(page, "2026-03-02");
  await page.getByLabel("Branch").selectOption("payments");
  await seeAll(page.locator(".row-title"), ["Fix the webhook that charges customers twice"]);
  await page.locator(".row").click();

  await page.locator(".brief-line", { hasText: "refund path" }).first().click();
  await see(page.locator("[data-wanted=true]"), "The index is in place");
  await page.locator("summary", { hasText: "bun test payments" }).click();
  await see(page.locator(".conversation"), "expected 1 charge, found 2");
});

test("a session of thousands of turns comes a page at a time from any point, and can be forgotten", async () => {
  await using home = await tempHome();
  const steps = Array.from({ length: 1500 }, (_, at) => [
    { user: `Quokka request ${at}.` },
    { reply: `Answer ${at}.` },
  ]);
  const session = home.transcript(steps.flat(), { at: "2026-03-09T10:00Z" });
  await home.run("sync", "--no-embed");
  await using served = await serve(home);
  await using page = await visit(`/sessions/${session.id}`, served);
  const conversation = page.locator(".conversation");
  await see(page, "3,000 turns");
  await see(conversation, "Answer 0.");
  await page.keyboard.press("End");
  await see(conversation, "Answer 100.");

  await press(page, "Go to the end");
  await see(conversation, "Answer 1499.");
  expect(await isInSight(page, "[data-wanted=true]")).toBe(true);
  await press(page, "Show earlier turns");
  await see(conversation, "Answer 1430.");
  expect(await page.locator(".turn").count()).toBeLessThan(300);

  session.add({ command: "bun test", output: "\x1b[31m1 fail\x1b[0m", failed: true });
  await home.run("sync", "--no-embed");
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await see(page, "3,001 turns");
  await page.keyboard.press("End");
  await seeAll(conversation.locator(".verbatim"), ["$ bun test\nExit code 1\n1 fail"]);

  await press(page, "Forget");
  await see(page, "All 3,001 turns");
  await press(page, "Forget for good");
  await see(page, "No sessions yet");
  await home.run("sync", "--no-embed");
  expect(await home.bytesOnDisk()).not.toMatch(/quokka/i);
});

test("the graph filters, zooms, lets a node be dragged, and opens one on a click", async () => {
  await using page = await visit("/graph");
  const listed = page.getByRole("navigation", { name: "Nodes" }).getByRole("link");
  await see(page, "4 nodes, 2 links");
  await page.getByLabel("Type of link").selectOption("Refers to");
  await see(page, "2 nodes, 1 link");
  expect((await listed.allTextContents()).sort()).toEqual(["Payments1", "Releasing1"]);
  await page.getByLabel("Type of link").selectOption("Any link");
  await page.getByLabel("Find by title").fill("sign");
  await seeAll(listed, ["Signing1"]);
  await page.locator("canvas[aria-busy=false]").waitFor();

  // Focusing a node in the list brings it to the middle.
  await listed.focus();
  const box = (await page.locator("canvas").boundingBox())!;
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 100, y, { steps: 3 });
  await page.mouse.up();
  expect(page.url()).toContain("/graph");
  await press(page, "Zoom in");
  await page.mouse.click(x + 140, y);
  await see(page, "Every webhook is signed.");
  expect(page.faults).toEqual([]);
});

test("notes show as the model gets them, rendered with their links, and checked", async () => {
  await using page = await visit("/notes/map");
  const { context } = await home.hook("SessionStart", { source: "startup" }, { map: true });
  await seeAll(page.locator(".verbatim"), [context]);
  await press(page, "Check");
  const deadLinks = page.getByRole("region", { name: "Dead links" });
  await see(deadLinks, "gone.md");
  await press(deadLinks, "payments.md:4");
  await press(page.locator(".prose"), "releasing");
  await see(page, "A tag goes to production.");
  await see(page.getByRole("region", { name: "Linked from" }), "Payments");
});

test("activity tells what was injected, why and at what cost, what a prompt would get, and the health", async () => {
  const [{ tokens, reason }] = await home.json("why");
  await using page = await visit("/activity");
  await see(page.locator(".row"), `${tokens} tokens`);
  await see(page.locator(".row"), reason);
  await press(page, /^Map of the notes/);
  await see(page.locator(".verbatim"), "payments.md");

  await press(page, "Try a prompt");
  await page.getByLabel("Prompt").fill("commit and push");
  await see(page, "Nothing would be injected");
  await press(page, "Health");
  await see(page.locator(".check"), "No agent is connected.");
  await see(page.locator(".figures"), "Sessions stored3");
});

test("every view has its address, fits a narrow window, and follows the theme", async () => {
  await using page = await visit("/");
  await page.setViewportSize({ width: 360, height: 700 });
  for (const path of [
    ...VIEWS,
    `/sessions/${sessionId}`,
    "/memories/Signing",
    "/memories/Signing/history",
    "/memories/Signing/merge?with=Old+checks",
  ]) {
    await page.goto(served.origin + path);
    await settled(page);
    const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    expect([path, overflow > 0, await page.getByRole("alert").allTextContents()]).toEqual([path, false, []]);
  }
  const isDark = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
  expect(await isDark()).toBe(false);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await isDark()).toBe(true);
  await press(page, "light theme");
  await page.reload();
  await settled(page);
  expect(await isDark()).toBe(false);
  expect(page.faults).toEqual([]);
});

test("in an empty store each view, reached by its key, says what to do next", async () => {
  await using home = await tempHome();
  await using served = await serve(home);
  await using page = await visit("/notes", served);
  await settled(page);
  const advice = {
    2: "keepsake install && keepsake sync",
    3: "Tell your agent to remember",
    4: "Nothing to draw yet",
    5: ".context/memory/",
    6: "Connect your agent, and start",
  };
  for (const [key, words] of Object.entries(advice)) {
    await page.keyboard.press(key);
    await see(page.locator(".empty"), words);
  }
  await page.keyboard.press("?");
  await see(page.getByRole("dialog"), "Keyboard shortcuts");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.keyboard.press("/");
  await page.locator(".search-box input:focus").waitFor();
});
