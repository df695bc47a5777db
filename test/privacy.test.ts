import { expect, test } from "bun:test";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { type Home, tempHome } from "./support/home";

const texts = (home: Home) => home.query("SELECT text FROM turns ORDER BY id").map((turn) => turn.text);

/** The worst case for a promise to keep something out: the database is lost, and all is read again. */
async function syncFromNothing(home: Home) {
  await home.stopWorkers();
  for (const end of ["", "-wal", "-shm"]) rmSync(join(home.store, `keepsake.db${end}`), { force: true });
  rmSync(join(home.store, "backups"), { recursive: true, force: true });
  await home.run("sync", "--no-embed");
}

test("a pasted token is masked before it is written, even where the text is cut", async () => {
  await using home = await tempHome();
  const token = `ghp_${"x7Qk".repeat(9)}`;
  const output = `${"a ".repeat(115)}${token} ${"b ".repeat(4000)}`;
  await home.finishSession([{ user: `Deploy staging with ${token}` }, { command: "env", output }]);

  expect(await home.run("search", "staging")).toContain("Deploy staging with [redacted]");
  expect(await home.bytesOnDisk()).not.toContain("x7Qk");
});

test("private text, and a later summary that may repeat it, are dropped", async () => {
  await using home = await tempHome();
  await home.finishSession([
    { user: "Plan the launch <private>for zanzibar</private>" },
    { summary: "The user plans a launch for zanzibar." },
  ]);

  expect(await home.bytesOnDisk()).not.toContain("zanzibar");
  expect(texts(home)).toEqual(["Plan the launch "]);
});

test("what is said during a pause never enters, and every start shows the pause", async () => {
  await using home = await tempHome();
  const session = home.transcript([{ user: "Before" }]);
  await home.run("pause");
  session.add({ user: "During zanzibar" });
  await home.hook("Stop", { ...session.payload, last_assistant_message: "About zanzibar" });
  for (const _ of [1, 2])
    expect((await home.hook("SessionStart", { source: "startup" })).message).toMatch(/paused/i);
  await home.run("unpause");
  session.add({ summary: "We spoke of zanzibar." }, { user: "After" });
  await home.run("sync", "--no-embed");
  expect(texts(home)).toEqual(["Before", "After"]);

  await syncFromNothing(home);
  expect(texts(home)).toEqual(["Before", "After"]);
  expect(await home.bytesOnDisk()).not.toContain("zanzibar");
});

test("an excluded project stays out, also once it is included again", async () => {
  await using home = await tempHome();
  const session = home.transcript([{ user: "Earlier zanzibar" }]);
  await home.run("projects", "exclude");
  await home.finishSession([{ user: "During zanzibar" }]);
  expect(await home.json("projects")).toMatchObject([{ state: "excluded", sessions: 0 }]);

  await home.run("projects", "include");
  session.add({ user: "After" });
  await syncFromNothing(home);
  expect(texts(home)).toEqual(["After"]);
});

test.each([
  [".keepsake/keepsake.toml", 'worker = false\n[privacy]\nexclude = ["~/code"]'],
  ["code/shop/keepsake.toml", "[privacy]\ncapture = false"],
])("%s can exclude a project", async (file, settings) => {
  await using home = await tempHome();
  home.write(file, settings);
  await home.finishSession([{ user: "About zanzibar" }]);
  await home.run("sync", "--no-embed");

  expect(await home.bytesOnDisk()).not.toContain("zanzibar");
});

test.each(["off", "read-only"])(
  "a session under KEEPSAKE=%s is not picked up by a later sync",
  async (mode) => {
    await using home = await tempHome();
    const session = home.transcript();
    await home.hook("SessionStart", { ...session.payload, source: "startup" }, { env: { KEEPSAKE: mode } });
    session.add({ user: "About zanzibar" });
    home.transcript([{ user: "Another session" }]);
    await home.run("sync", "--no-embed");

    expect(texts(home)).toEqual(["Another session"]);
  },
);

test("a new pattern is applied to all that is already stored", async () => {
  await using home = await tempHome();
  await home.finishSession([{ user: "Ship order acme4711x" }, { reply: "Shipped acme4711x to the depot." }]);
  await home.run("memorize", "Big order", "It is acme4711x");
  await home.run("sync");
  home.configure('[privacy]\npatterns = ["acme\\\\d+x"]');
  await home.run("sync");

  expect(await home.bytesOnDisk()).not.toContain("4711");
  expect(await home.run("search", "depot")).toContain("Shipped [redacted]");
});

test.each(["brief", "sessions", "log"])("`%s` honours a new pattern before any sync", async (command) => {
  await using home = await tempHome();
  await home.finishSession([
    { user: "Ship acme4711x to the depot" },
    { edit: "depot.ts" },
    { reply: "Done." },
  ]);
  await home.run("sync", "--no-embed");
  home.configure('[privacy]\npatterns = ["acme\\\\d+x"]');

  expect(await home.run(command)).toContain("Ship [redacted]");
  await home.run("sync", "--no-embed");
  expect(await home.bytesOnDisk()).not.toContain("4711");
});

test("forget shows what will go, and erases nothing without --yes", async () => {
  await using home = await tempHome();
  const session = await home.finishSession([{ user: "About zanzibar" }]);
  const { code, stdout, stderr } = await home.exec(["forget", session.id.slice(0, 8)]);

  expect(code).toBe(1);
  expect(stdout).toContain("About zanzibar");
  expect(stderr).toContain("--yes");
  expect(texts(home)).toEqual(["About zanzibar"]);
});

test.each([
  ["a session", (id: string) => [id.slice(0, 8)]],
  ["a project", () => ["--project", "shop"]],
  ["a date range", () => ["--since", "2026-03-09", "--until", "9 March 2026"]],
  ["matching text", () => ["--matching", "ZANZIBAR"]],
])("forgetting %s leaves no trace, and sync does not bring it back", async (_, selector) => {
  await using home = await tempHome();
  const steps = [{ user: "Plan the zanzibar launch" }, { reply: "The zanzibar launch is in May." }];
  const session = await home.finishSession(steps, { at: "2026-03-09T10:00Z" });
  await home.finishSession([{ user: "Keep this" }], {
    at: "2026-03-09T11:00Z",
    cwd: home.folder("code/blog"),
  });
  await home.run("sync");
  await home.run("save");
  expect((await home.hook("SessionStart", { source: "startup" })).context).toContain("zanzibar");

  await home.run("forget", ...selector(session.id), "--yes");

  expect(await home.bytesOnDisk()).not.toContain("zanzibar");
  expect(Bun.spawnSync(["grep", "-r", "zanzibar", home.project]).stdout.toString()).toBe("");
  await syncFromNothing(home);
  expect(texts(home)).toEqual(["Keep this"]);
});

test("a forgotten session does not come back through a fork made later", async () => {
  await using home = await tempHome();
  const original = await home.finishSession([{ user: "About zanzibar" }]);
  await home.run("forget", original.id, "--yes");
  const fork = home.transcript();
  writeFileSync(fork.path, readFileSync(original.path, "utf8").replaceAll(original.id, fork.id));
  fork.add({ summary: "We spoke of zanzibar." }, { user: "Something new" });
  await home.run("sync", "--no-embed");

  expect(texts(home)).toEqual(["Something new"]);
});

test("forgetting text reaches unread turns and earlier versions of memories, and tells of other projects", async () => {
  await using home = await tempHome();
  await home.run("memorize", "Launch", "It is in zanzibar");
  await home.run("memorize", "Launch", "It is somewhere warm");
  home.transcript([{ user: "Keep this" }, { reply: "Unread zanzibar" }]);
  home.transcript([{ user: "Blog on zanzibar" }], { cwd: home.folder("code/blog") });

  expect((await home.exec(["forget", "--matching", "zanzibar", "--yes"])).stderr).toContain("--all");
  await home.run("forget", "--matching", "zanzibar", "--all", "--yes");

  expect(await home.bytesOnDisk()).not.toContain("zanzibar");
  expect(texts(home)).toEqual(["Keep this"]);
});

test("a forgotten memory is gone with its history, and an old export does not bring it back", async () => {
  await using home = await tempHome();
  await home.run("memorize", "Launch", "It is in zanzibar");
  await home.run("export", home.folder("exported"));
  await home.run("forget", "Launch", "--yes");
  await home.exec(["undo"]);
  await home.exec(["import", home.folder("exported")]);

  expect(await home.bytesOnDisk()).not.toContain("zanzibar");
});

test("a settings file's exclusion outlasts the file", async () => {
  await using home = await tempHome();
  const settings = home.write("code/shop/keepsake.toml", "[privacy]\ncapture = false");
  const session = home.transcript();
  await home.hook("SessionStart", { ...session.payload, source: "startup" });
  session.add({ user: "About zanzibar" });
  rmSync(settings);
  await home.run("sync", "--no-embed");

  expect(texts(home)).toEqual([]);
});

test("the patterns of every settings file at or above the agent's folder apply", async () => {
  await using home = await tempHome();
  home.repository();
  home.write("code/keepsake.toml", "[privacy]\npatterns = ['zanzibar']");
  home.write("code/shop/keepsake.toml", "[memorize]\ntags = ['shop']");
  home.write("code/shop/api/keepsake.toml", "[privacy]\npatterns = ['mombasa']");
  const session = home.transcript([], { cwd: home.folder("code/shop/api") });
  await home.hook("SessionStart", { ...session.payload, source: "startup" });
  await home.hook("Stop", session.add({ user: "From zanzibar to mombasa" }).payload);

  expect(texts(home)).toEqual(["From [redacted] to [redacted]"]);
});

test.each([[["pause"]], [["projects", "exclude"]]])(
  "%j also binds a session that moves into the project",
  async (command) => {
    await using home = await tempHome();
    await home.run(...command, { cwd: home.repository("code/bank") });
    const inBank = home.transcript([{ user: "About zanzibar" }], { cwd: home.folder("code/bank/src") });
    const moved = readFileSync(inBank.path, "utf8").trim();
    rmSync(inBank.path);
    home.transcript([{ user: "Before" }, { raw: moved }, { user: "After" }], { cwd: home.folder("code") });
    await home.run("sync", "--no-embed");

    expect(texts(home)).toEqual(["Before", "After"]);
  },
);

test("forgetting text reaches a title that alone holds it", async () => {
  await using home = await tempHome();
  const title = JSON.stringify({ type: "custom-title", customTitle: "zanzibar" });
  const session = await home.finishSession([{ user: "Keep this" }, { raw: title }]);
  expect(await home.run("forget", "--matching", "zanzibar", "--yes")).toContain("its title");
  await home.hook("Stop", session.add({ raw: title }).payload);

  expect(await home.bytesOnDisk()).not.toContain("zanzibar");
  expect(texts(home)).toEqual(["Keep this"]);
});

test("a forgotten project's notes are named, and sync does not index them again", async () => {
  await using home = await tempHome();
  const session = await home.finishSession([{ user: "Plan the launch" }]);
  const notes = join(session.path, "../memory");
  home.write(join(notes, "launch.md"), "# Launch\nIt is in zanzibar.");
  home.write("code/shop/.context/memory/venue.md", "# Venue\nThe hall in zanzibar.");

  expect((await home.exec(["forget", "--project", "shop", "--yes"])).stderr).toContain(notes);
  await home.run("sync", "--no-embed");
  expect(await home.bytesOnDisk()).not.toContain("zanzibar");
});

test("a secret that a command prints alone is masked by the name that the command gives it", async () => {
  await using home = await tempHome();
  await home.finishSession([
    { command: 'echo "$DB_PASSWORD"', output: "zanzibar42\n" },
    { command: "printenv STRIPE_API_KEY", output: "zanzibar9f8e7d6c" },
    { command: "git rev-parse HEAD", output: "3f2a9c1e" },
  ]);

  const outputs = home.query("SELECT detail FROM turns ORDER BY id").map((turn) => turn.detail);
  expect(outputs).toEqual(["[redacted]", "[redacted]", "3f2a9c1e"]);
});
