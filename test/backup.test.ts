import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

import * as fc from "fast-check";

import { emptyRecord, joinRecords } from "../src/ops/backup/memory-record";
import { type Home, tempHome } from "./support/home";
import { filesUnder, memoriesIn, pull, push, remember, twoMachines } from "./support/machines";
import { connect } from "./support/mcp";

const texts = (home: Home) =>
  home.query("SELECT text FROM turns ORDER BY at_ms, id").map((turn) => turn.text);
const allText = (folder: string) => Object.values(filesUnder(folder)).join("\n");

async function withBackup() {
  const machines = await twoMachines();
  const folder = machines.server.folder("backup");
  async function carry(from: Home, to: Home, ...flags: string[]) {
    await from.run("export", "--all", folder);
    const { stderr, code } = await to.exec(["import", folder, ...flags]);
    if (code !== 0) throw new Error(stderr);
    return stderr;
  }
  return { ...machines, folder, carry };
}

test("files stay the same whoever exports, and a session that goes on only adds one", async () => {
  await using machines = await withBackup();
  const { one, two, folder, carry } = machines;
  const session = one.transcript([{ user: "Fix the cart" }, { edit: "cart.ts" }, { reply: "Fixed." }]);
  await remember(one, "Carts", "Redis holds them.");
  await carry(one, two);
  const first = filesUnder(folder);

  expect(await carry(two, one)).toContain("Nothing in it was new");
  expect(await carry(one, two)).toContain("Nothing in it was new");
  expect(filesUnder(folder)).toEqual(first);
  await one.run("export", "--projects", one.folder("second"));
  expect(filesUnder(one.folder("second"))).toEqual(first);
  expect(allText(folder)).not.toContain(one.project);

  session.add({ user: "Now the checkout" });
  await carry(one, two);
  expect(filesUnder(folder)).toMatchObject(first);
  expect(Object.keys(filesUnder(folder))).toHaveLength(Object.keys(first).length + 1);
  expect(texts(two)).toEqual(["Fix the cart", "cart.ts", "Fixed.", "Now the checkout"]);
});

test("a project is matched by its repository, even when it is cloned after the import", async () => {
  await using machines = await withBackup();
  await machines.one.finishSession([{ user: "Teach the walrus to count" }, { reply: "It counts to ten." }]);
  const fresh = await machines.machine(false);
  const unrelated = fresh.repository();
  await machines.carry(machines.one, fresh);
  fresh.git(fresh.path, "clone", "-q", machines.origin, "elsewhere");
  const cwd = fresh.folder("elsewhere");

  expect(await fresh.json("sessions", { cwd: unrelated })).toEqual([]);
  expect(await fresh.json("sessions", { cwd })).toMatchObject([{ folder: cwd }]);
  expect((await fresh.hook("SessionStart", { source: "startup" }, { cwd })).context).toContain("walrus");
});

test("edits on both sides meet in a private repository without a conflict, and both texts are kept", async () => {
  await using machines = await withBackup();
  const { one, two, server } = machines;
  const remote = server.folder("backup.git");
  server.git(remote, "init", "-q", "--bare");
  server.git(server.repository("seed"), "push", "-q", remote, "main");
  for (const home of [one, two]) home.git(home.path, "clone", "-q", remote, "backup");
  async function exchange() {
    for (const home of [one, two]) {
      await home.run("export", "--all", home.folder("backup"));
      push(home, home.folder("backup"));
    }
    pull(one, one.folder("backup"));
    return Promise.all([one, two].map((home) => home.json("import", home.folder("backup"))));
  }
  await remember(one, "Port", "It is 3000.");
  await exchange();

  await one.run("edit", "Port", "It is 4000.");
  await one.run("pin", "Port");
  await two.run("edit", "Port", "It is 5000.");
  for (const [at, home] of [one, two].entries()) {
    await home.run("rate", "Port", "--useful");
    await remember(home, `Draft ${at}`, `# Editor\nChoice ${at}.`);
  }
  expect(await exchange()).toMatchObject([
    { editedOnBoth: [{ title: "Port" }] },
    { editedOnBoth: [{ title: "Port" }] },
  ]);
  await exchange();
  expect(await exchange()).toMatchObject([{ changedMemories: 0 }, { changedMemories: 0 }]);

  for (const home of [one, two]) {
    expect(await memoriesIn(home)).toEqual({
      Port: "It is 5000.",
      Editor: "Choice 0.",
      "Editor (2)": "Choice 1.",
    });
    expect(await home.json("memories", "--pinned")).toMatchObject([{ mnemonic: "Port", useful_count: 2 }]);
    expect(await home.run("history", "Port")).toContain("It is 4000.");
  }
});

test("what was forgotten leaves the folder and the other machine, and no old copy brings it back", async () => {
  await using machines = await withBackup();
  const { one, two, folder, carry } = machines;
  await one.finishSession([
    { user: "Plan zanzibar" },
    { reply: "Done." },
    { summary: "They planned a trip." },
  ]);
  const whole = await one.finishSession([{ user: "All about quokkas" }]);
  await remember(one, "Trip", "To zanzibar.");
  await carry(one, two);
  await one.run("export", "--projects", one.folder("old"));

  expect((await one.exec(["forget", "--matching", "zanzibar", "--yes"])).stderr).toContain(folder);
  await one.run("forget", whole.id, "--yes");
  await carry(two, one);
  await one.run("import", one.folder("old"));
  expect(texts(one)).toEqual(["Done."]);
  await carry(one, two);
  await two.run("import", one.folder("old"));

  expect(texts(two)).toEqual(["Done."]);
  for (const text of [allText(folder), await one.bytesOnDisk(), await two.bytesOnDisk()])
    expect(text).not.toMatch(/zanzibar|quokkas|planned a trip/);
});

test.each(["before", "after"])(
  "forgetting reaches a merge that was made on another machine %s the last exchange",
  async (when) => {
    await using machines = await withBackup();
    const { one, two, folder, carry } = machines;
    await remember(one, "Trips", "Book early.");
    await remember(one, "Trip", "To zanzibar.");
    await remember(one, "Carts", "Redis holds them.");
    await carry(one, two);
    await two.run("merge", "Trips", "Trip");
    if (when === "before") await carry(two, one);

    await one.run("forget", when === "before" ? "Trips" : "Trip", "--yes");
    if (when === "after") await expect(carry(one, two)).rejects.toThrow("--yes");
    await carry(one, two, "--yes");
    await carry(two, one);
    expect(await memoriesIn(one)).toEqual({ Carts: "Redis holds them." });
    expect(allText(folder) + (await one.bytesOnDisk()) + (await two.bytesOnDisk())).not.toContain("zanzibar");
  },
);

test("a title that was forgotten goes from the other machine too", async () => {
  await using machines = await withBackup();
  const { one, two, folder, carry } = machines;
  await one.finishSession([
    { user: "Plan it" },
    { raw: JSON.stringify({ type: "ai-title", aiTitle: "Zanzibar" }) },
  ]);
  await carry(one, two);
  expect(await two.json("sessions")).toMatchObject([{ title: "Zanzibar" }]);

  await one.run("forget", "--matching", "zanzibar", "--yes");
  await carry(one, two);
  expect(await two.json("sessions")).toMatchObject([{ title: "Plan it" }]);
  expect(allText(folder) + (await two.bytesOnDisk())).not.toContain("Zanzibar");
});

test("a forgotten project goes from another machine only with consent", async () => {
  await using machines = await withBackup();
  const { one, two, folder, carry } = machines;
  await one.finishSession([{ user: "Plan zanzibar" }]);
  await carry(one, two);
  await two.finishSession([{ user: "Only here" }]);
  await one.run("forget", "--project", "shop", "--yes");

  await expect(carry(one, two)).rejects.toThrow("--yes");
  expect(allText(folder)).not.toMatch(/zanzibar|shop/);
  await two.run("import", folder, "--dry-run");
  expect(texts(two)).toEqual(["Plan zanzibar", "Only here"]);
  await two.run("import", folder, "--yes");
  expect(texts(two)).toEqual([]);
});

test("this machine's pauses and patterns apply to an import, and cost the other machine nothing", async () => {
  await using machines = await withBackup();
  const { one, two, carry } = machines;
  const session = one.transcript([{ user: "Bill client ACME-1234" }]);
  await remember(one, "Client", "It is ACME-1234.");
  await two.run("pause");
  session.add({ user: "During" });
  await two.run("unpause");
  session.add({ user: "After" }, { raw: JSON.stringify({ type: "ai-title", aiTitle: "Billing" }) });
  two.configure(`[privacy]\npatterns = ['ACME-\\d+']`);

  await carry(one, two);
  expect(texts(two)).toEqual(["Bill client [redacted]", "After"]);
  expect(await two.bytesOnDisk()).not.toContain("ACME-1234");
  await carry(two, one);
  expect(texts(one)).toEqual(["Bill client ACME-1234", "During", "After"]);
  expect(await one.json("sessions")).toMatchObject([{ title: "Billing" }]);
  expect(await two.run("sessions")).not.toContain("Billing");
});

test("a folder that has half arrived is reported, and completed later, whatever its line ends", async () => {
  await using machines = await withBackup();
  const { one, two, folder } = machines;
  const session = one.transcript();
  for (const user of ["First", "Second", "Third"]) {
    session.add({ user });
    await one.run("export", "--projects", folder);
  }
  const files = filesUnder(folder);
  const second = join(
    folder,
    Object.keys(files).find((path) => path.includes("/00002-"))!,
  );
  one.write(second, readFileSync(second, "utf8").slice(0, -20));

  expect(await two.exec(["import", folder])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("00002-"),
  });
  expect(texts(two)).toEqual(["First"]);
  for (const [path, text] of Object.entries(files))
    one.write(join(folder, path), `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  await two.run("import", folder);
  expect(texts(two)).toEqual(["First", "Second", "Third"]);

  rmSync(second);
  await two.run("export", folder);
  expect(allText(folder)).toContain("Second");
});

test("an export refuses a file, and a folder that holds something else under one of its names", async () => {
  await using home = await tempHome();
  const file = home.write("work/projects/plan.txt", "Mine.");

  expect((await home.exec(["export", "--all", file])).stderr).toContain("is a file");
  expect((await home.exec(["export", "--all", home.folder("work")])).stderr).toContain(
    "not a keepsake backup",
  );
  expect(filesUnder(home.folder("work"))).toEqual({ "projects/plan.txt": "Mine." });
});

test("a dry run stores nothing, and the model can neither read a backup nor write sessions", async () => {
  await using machines = await withBackup();
  const { one, two, folder, carry } = machines;
  await one.finishSession([{ user: "Fix the cart" }]);
  await remember(one, "Carts", "Redis holds them.");
  await using mcp = await connect(two);

  expect(await carry(one, two, "--dry-run")).toContain("Would add 1 turn of 1 session, and 1 memory");
  expect(await mcp.refusal("import", { directory: folder })).toContain("backup of whole projects");
  await mcp.refusal("export", { directory: folder, projects: true });
  expect(two.query("SELECT 1 FROM turns UNION SELECT 1 FROM memories")).toEqual([]);
});

test("a memory's records join to the same in any order, however often", () => {
  const version = (number: number) =>
    ({
      id: `v${number}`,
      atMs: number % 3,
      author: "person",
      title: "T",
      aliases: [],
      tags: [],
      content: "",
    }) as any;
  const record = fc.record({
    memory: fc.constant("m"),
    fields: fc.dictionary(fc.constantFrom("text", "status", "pinned"), fc.tuple(fc.nat(3), fc.nat(3))),
    versions: fc.uniqueArray(fc.nat(6)).map((numbers) => numbers.map(version)),
  });
  const joined = (records: any[]) => records.reduce(joinRecords, emptyRecord("m"));
  fc.assert(
    fc.property(record, record, record, (a, b, c) => {
      expect(joined([c, joined([b, a]), b])).toEqual(joined([a, b, c]));
    }),
    { seed: 9 },
  );
});
