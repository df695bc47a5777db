import { expect, test } from "bun:test";
import { renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";

import { type Home, tempHome } from "./support/home";

async function sees(home: Home, cwd: string, word: string) {
  return (await home.run("search", word, { cwd })).includes(`the ${word} plan`);
}

function say(home: Home, cwd: string, word: string) {
  return home.finishSession([{ user: `Draft the ${word} plan` }, { reply: "Done." }], { cwd });
}

test("subfolders, worktrees and links to a repository share one memory", async () => {
  await using home = await tempHome();
  const repository = home.repository();
  const worktree = join(home.path, "elsewhere");
  home.git(repository, "worktree", "add", "-q", worktree);
  symlinkSync(repository, join(home.path, "link"));

  await say(home, home.folder("code/shop/src"), "walrus");
  await say(home, worktree, "heron");

  expect(await sees(home, worktree, "walrus")).toBe(true);
  expect(await sees(home, join(home.path, "link"), "heron")).toBe(true);
  expect(await home.json("projects")).toMatchObject([{ name: "shop", sessions: 2 }]);
});

test("two repositories of one name are walled off, even one after the other at one path", async () => {
  await using home = await tempHome();
  await say(home, home.repository(), "walrus");

  expect(await sees(home, home.repository("client/shop"), "walrus")).toBe(false);
  rmSync(home.project, { recursive: true });
  expect(await sees(home, home.repository(), "walrus")).toBe(false);
});

test("a second clone is the same project, and a fork of the code is not", async () => {
  await using home = await tempHome();
  home.git(home.repository(), "remote", "add", "origin", "git@example.com:team/shop.git");
  await say(home, home.project, "walrus");
  const clone = (name: string, remote: string) => {
    home.git(home.path, "clone", "-q", home.project, name);
    home.git(join(home.path, name), "remote", "set-url", "origin", remote);
    return join(home.path, name);
  };

  expect(await sees(home, clone("second", "https://me:hunter22@example.com/team/shop"), "walrus")).toBe(true);
  expect(await sees(home, clone("fork", "https://example.com/other/shop.git"), "walrus")).toBe(false);
  expect(await home.bytesOnDisk()).not.toContain("hunter22");
});

test("a moved repository keeps its memory", async () => {
  await using home = await tempHome();
  await say(home, home.repository("old"), "walrus");
  renameSync(join(home.path, "old"), join(home.path, "new"));

  expect(await sees(home, join(home.path, "new"), "walrus")).toBe(true);
});

test("a session in a folder that has vanished joins the repository that held it", async () => {
  await using home = await tempHome();
  home.transcript([{ user: "Draft the walrus plan" }], { cwd: join(home.repository(), ".trees/gone") });
  await home.run("sync", "--no-embed");

  expect(await sees(home, home.project, "walrus")).toBe(true);
});

test("outside git, a keepsake.toml makes its subfolders one project", async () => {
  await using home = await tempHome();
  home.write("code/shop/keepsake.toml", "");
  await say(home, home.folder("code/shop/drafts"), "walrus");

  expect(await sees(home, home.project, "walrus")).toBe(true);
});

test("merging two projects joins their sessions and memories, and loses neither title", async () => {
  await using home = await tempHome();
  const other = home.folder("code/shop-old");
  await say(home, other, "walrus");
  await home.run("memorize", "Ports", "The old port is 3000", { cwd: other });
  await home.run("memorize", "Ports", "The new port is 4000");

  expect((await home.exec(["projects", "merge", "shop-old"])).stderr).toContain("--yes");
  await home.run("projects", "merge", "shop-old", "--yes");

  expect(await sees(home, home.project, "walrus")).toBe(true);
  expect(await home.json("projects")).toMatchObject([{ name: "shop", sessions: 1, memories: 2 }]);
  expect(await home.run("recall", "port", { cwd: other })).toMatch(/3000[^]*4000|4000[^]*3000/);
});

test("a home that is a repository of dotfiles does not join the folders in it", async () => {
  await using home = await tempHome();
  home.repository(home.path);
  await say(home, home.project, "walrus");

  expect(await sees(home, home.project, "walrus")).toBe(true);
  expect(await sees(home, home.folder("client/bank"), "walrus")).toBe(false);
});
