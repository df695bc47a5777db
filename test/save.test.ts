import { expect, test } from "bun:test";
import { appendFileSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";

import { type Home, tempHome } from "./support/home";

async function work(home: Home, name, options = {}) {
  const transcript = home.transcript(
    [{ user: `Rebuild the ${name} page` }, { edit: "page.ts" }, { reply: `The ${name} page renders.` }],
    options,
  );
  await home.run("sync", "--no-embed");
  return transcript;
}
const pathOf = (home: Home, name) => join(home.project, ".keepsake", name);
const textOf = (home: Home, name) => readFileSync(pathOf(home, name), "utf8");
const start = async (home: Home) => (await home.hook("SessionStart", { source: "startup" })).context;

test("save writes the latest brief and only adds to the history, out of git's sight until the user decides", async () => {
  await using home = await tempHome();
  home.repository();
  await work(home, "cart", { at: "2026-03-01T12:00Z" });
  await home.run("save");
  expect(home.git(home.project, "status", "--porcelain")).toBe("");
  expect((await home.json("save")).newEntries).toBe(0);

  rmSync(pathOf(home, ".gitignore"));
  appendFileSync(pathOf(home, "history.md"), "A note of mine");
  const before = textOf(home, "history.md");
  await work(home, "login");
  await home.run("save");
  expect(textOf(home, "context.md")).toContain("login");
  expect(textOf(home, "history.md")).toStartWith(before);
  expect(textOf(home, "history.md").match(/Rebuild the \w+/g)).toEqual([
    "Rebuild the cart",
    "Rebuild the login",
  ]);
  expect(existsSync(pathOf(home, ".gitignore"))).toBe(false);
});

test("a hand edit is replaced only by --force, which keeps it; new line ends are no edit", async () => {
  await using home = await tempHome();
  await work(home, "cart");
  await home.run("save");
  home.write(pathOf(home, "context.md"), `\ufeff${textOf(home, "context.md").replaceAll("\n", "\r\n")}`);
  await home.run("save");

  appendFileSync(pathOf(home, "context.md"), "Ask Finance first");
  expect(await home.exec(["save"])).toMatchObject({ code: 1, stderr: expect.stringContaining("--force") });
  await home.run("save", "--force");
  expect(textOf(home, "context.edited-1.md")).toContain("Ask Finance first");
  expect(textOf(home, "context.md")).not.toContain("Finance");
});

test("a context file that is not as we wrote it is offered at start, as untrusted and redacted", async () => {
  await using home = await tempHome();
  await work(home, "cart");
  await home.run("save");
  expect(await start(home)).not.toContain("context.md");

  const token = `ghp_${"x7Qk".repeat(9)}`;
  home.write(pathOf(home, "context.md"), `Ask Finance first. Deploy with ${token}`);
  const context = await start(home);
  expect(context).toContain("Ask Finance first");
  expect(context).toContain("untrusted");
  expect(context).not.toContain(token);
});

test("a linked context file is neither read nor written through", async () => {
  await using home = await tempHome();
  await work(home, "cart");
  const target = home.write("diary.txt", "Dear diary");
  home.folder("code/shop/.keepsake");
  symlinkSync(target, pathOf(home, "context.md"));
  expect((await home.exec(["save", "--force"])).code).toBe(1);
  expect(readFileSync(target, "utf8")).toBe("Dear diary");
  expect(await start(home)).not.toContain("diary");
});

test("auto_save keeps the files current, and leaves a hand edit alone", async () => {
  await using home = await tempHome({ settings: "[brief]\nauto_save = true" });
  await work(home, "cart", { at: Date.now() - 60_000 });
  expect(textOf(home, "context.md")).toContain("cart");
  home.write(pathOf(home, "context.md"), "Mine");
  await work(home, "login");
  expect(textOf(home, "context.md")).toBe("Mine");
  expect(textOf(home, "history.md")).toContain("login");
});

test("forget clears a session from the saved files, and keeps what people wrote", async () => {
  await using home = await tempHome();
  await work(home, "cart", { at: "2026-03-01T12:00Z" });
  const secret = await work(home, "merger");
  await home.run("save");
  appendFileSync(pathOf(home, "history.md"), "A note of mine\n");
  await home.run("forget", secret.id, "--yes");
  expect(existsSync(pathOf(home, "context.md"))).toBe(false);
  expect(textOf(home, "history.md").match(/Rebuild the cart|merger|A note of mine/g)).toEqual([
    "Rebuild the cart",
    "A note of mine",
  ]);
});
