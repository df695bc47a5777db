import { expect, test } from "bun:test";

import { differInDetail } from "../src/rank/likeness";
import { BINARY, tempHome } from "./support/home";

const titles = (memories: any[]) => memories.map((memory) => memory.mnemonic);

test("trivia's command lines work, and a fact is recalled by its meaning, body or alias", async () => {
  await using home = await tempHome();
  await home.run(
    "memorize",
    "Release steps",
    "Tag the commit, then publish from CI.",
    "-t",
    "ops",
    "--tag",
    "team",
  );
  await home.run("memorize", "Storage", "-t", "db", { stdin: "\uFEFFOrders live in PostgreSQL.\r\n" });
  await home.run("add-mnemonic", "Storage", "elephant");
  await home.run("link", "Release steps", "elephant", "-t", "derived_from");
  await home.run("rate", "Storage", "--useful");

  expect(await home.run("recall", "how do we ship a version", "-l", "1")).toStartWith(
    "1. [Release steps] (score: ",
  );
  expect(await home.json("recall", "which database has the purchases", "-t", "db")).toMatchObject([
    {
      mnemonic: "Storage",
      content: "Orders live in PostgreSQL.",
      mnemonics: ["Storage", "elephant"],
      distance: expect.any(Number),
      created_at: expect.stringMatching(/^\d{4}-.*:\d\dZ$/),
      recall_count: 0,
      last_recalled_at: null,
      useful_count: 1,
      links: [{ source_mnemonic: "Release steps", target_mnemonic: "Storage", link_type: "derived_from" }],
    },
  ]);
  await home.run("rename-tag", "team", "DB");
  expect((await home.json("list-tags")).map((each: any) => each.count)).toEqual([2, 1]);
  await home.run("remove-mnemonic", "Storage", "Storage");
  expect((await home.exec(["remove-mnemonic", "elephant", "elephant"])).stderr).toContain("needs a title");
  await home.run("unlink", "elephant", "Release steps");
  expect(await home.json("links", "elephant")).toEqual([]);
});

test("two projects each have their own memory of one title, and share the global ones", async () => {
  await using home = await tempHome();
  const other = { cwd: home.folder("code/bank") };
  await home.run("memorize", "project architecture", "One Rails monolith.");
  await home.run("memorize", "project architecture", "Twelve Go services.", other);
  const stored = await home.exec(["memorize", "Style", "Keep the architecture simple.", "--global"], other);
  await home.run("link", "project architecture", "Style", other);

  expect(stored.stderr).toContain("for every project");
  const here = await home.json("recall", "architecture");
  expect(here.map((memory: any) => memory.content).sort()).toEqual([
    "Keep the architecture simple.",
    "One Rails monolith.",
  ]);
  expect(await home.json("links", "Style")).toEqual([]);
  expect((await home.exec(["recall", "Go services"])).stderr).toContain("--all");
  expect(await home.json("recall", "architecture", "--all")).toHaveLength(3);
  expect((await home.exec(["merge", "Style", "project architecture"])).stderr).toContain("same project");
});

test("every earlier text is kept, and undo refuses once the memory has changed again", async () => {
  await using home = await tempHome();
  await home.run("memorize", "Port", "It is 3000.", "-t", "dev");
  await home.run("memorize", "port", "It is 4000.");
  await home.run("edit", "Port", "It is 5000.", "--if-version", "2");

  expect((await home.exec(["edit", "Port", "It is 6000.", "--if-version", "2"])).stderr).toContain(
    "now at version 3",
  );
  expect(await home.exec(["undo", "c2"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("has changed since"),
  });
  expect((await home.exec(["merge", "Port", "port"])).stderr).toContain("with itself");
  await home.run("undo", "Port");
  expect(await home.json("memories")).toMatchObject([{ content: "It is 4000.", tags: ["dev"] }]);
  await home.run("history", "Port", "--restore", "3");
  await home.run("archive", "Port");
  expect(await home.json("recall", "port")).toEqual([]);
  await home.run("archive", "Port", "--restore");
  expect(await home.json("recall", "port")).toMatchObject([{ content: "It is 5000." }]);
  expect(await home.run("history", "Port")).toContain("It is 3000.");
});

test("related facts are linked, a rewording is pointed out, and nothing is merged unasked", async () => {
  await using home = await tempHome();
  await home.run("memorize", "API rate limit", "The public API allows 100 requests a minute for each key.");
  await home.run("memorize", "Indentation", "The user prefers tabs to spaces.");
  const stored = await home.exec([
    "memorize",
    "API rate limits",
    "The public API allows 200 requests a minute for each key.",
  ]);
  await home.run("memorize", "Indentation.", "The user prefers tabs to spaces!");

  expect(stored.stderr).toContain('Much like "API rate limit"');
  expect(await home.json("links", "API rate limits")).toMatchObject([{ target_mnemonic: "API rate limit" }]);
  expect(await home.run("automerge", "-t", "0.5")).toContain("differ in a number");
  expect(await home.json("memories")).toHaveLength(4);
  await home.run("automerge", "-t", "0.5", "--yes");
  expect(titles(await home.json("memories", "--sort", "title"))).toEqual([
    "API rate limit",
    "API rate limits",
    "Indentation",
  ]);
});

test.skipIf(process.platform === "win32")("automerge asks about each pair on a terminal", async () => {
  await using home = await tempHome();
  await home.run("memorize", "Indentation", "The user prefers tabs to spaces.");
  await home.run("memorize", "Indentation.", "The user prefers tabs to spaces!");
  const child = Bun.spawn([BINARY, "automerge", "-t", "0.5"], {
    cwd: home.project,
    env: home.env,
    terminal: {
      data: (terminal, bytes) => void (Buffer.from(bytes).includes("quit") && terminal.write("s")),
    },
  });
  await child.exited;
  child.terminal!.close();
  expect(titles(await home.json("memories"))).toEqual(["Indentation."]);
});

test.each([
  ["Retry 3 times", "Retry 5 times", true],
  ["Deploy on Fridays", "Don't deploy on Fridays", true],
  ["Use pnpm, not npm", "Use npm, not pnpm", true],
  ["Retry 3 times", "We retry 3 times.", false],
])("%p and %p may be two facts: %p", (one, other, expected) => {
  expect(differInDetail(one, other)).toBe(expected);
});

test("ratings, configured tags and successors move the rank, and being recalled does not", async () => {
  await using home = await tempHome();
  const first = async () => (await home.json("recall", "cache lifetime"))[0];
  await home.run("memorize", "Page cache", "Its lifetime is an hour.", "-t", "page");
  await home.run("memorize", "Image cache", "Its lifetime is a day.", "-t", "image");
  const [winner, loser] = await home.json("recall", "cache lifetime");
  expect(await first()).toMatchObject({ id: winner.id, score: winner.score, recall_count: 1 });

  home.write("code/shop/trivia.toml", `[recall]\ntags = ["${loser.tags[0]}"]\n[memorize]\ntags = ["shop"]`);
  expect(titles(await home.json("recall", "cache lifetime"))).toEqual([loser.mnemonic, winner.mnemonic]);
  await home.run("rate", loser.id, "--not-useful");
  await home.run("rate", winner.id, "--useful");
  expect((await first()).id).toBe(winner.id);

  await home.run("memorize", "Edge network", "Cloudflare decides that now.");
  await home.run("link", "Edge network", winner.id, "-t", "supersedes");
  const ranked = await home.json("recall", "cache lifetime");
  const placeOf = (title: string) => titles(ranked).indexOf(title);
  expect(ranked[placeOf(winner.mnemonic) - 1]).toMatchObject({ mnemonic: "Edge network", tags: ["shop"] });
  expect(ranked[placeOf(winner.mnemonic)].labels).toEqual(['superseded by "Edge network"']);
});

test("secrets never reach the disk, and bad input is refused with its cause", async () => {
  await using home = await tempHome();
  const token = `ghp_${"x7Qk".repeat(9)}`;
  await home.run("memorize", `Key ${token}`, `Use ${token} <private>hunter2</private>`, "-t", token);
  expect(await home.bytesOnDisk()).not.toMatch(/x7Qk|hunter2/i);

  const refusal = async (args: string[], options = {}) => (await home.exec(args, options)).stderr;
  expect(await refusal(["memorize", "Big"], { stdin: "x".repeat(300_000) })).toContain("at most");
  expect(await refusal(["memorize", " ", "text"])).toContain("needs a title");
  expect(await refusal(["memorize", "a", "b"], { env: { KEEPSAKE: "read-only" } })).toContain(
    "Nothing is stored",
  );
  expect(await refusal(["link", "a", "b", "-t", "likes"])).toContain("supersedes");
  expect(await home.json("memories")).toHaveLength(1);
});

test("a long memory is found by the meaning of its first lines as soon as it is stored", async () => {
  await using home = await tempHome();
  const filler = Array.from({ length: 25 }, (_, at) => `Ledger column ${at} is reconciled. `.repeat(20));
  await home.run(
    "memorize",
    "Handbook",
    ["Puppies are walked every morning. ".repeat(20), ...filler].join("\n\n"),
  );

  expect(titles(await home.json("recall", "dog exercise"))).toEqual(["Handbook"]);
});

test("a title that a global memory has supersedes it here, and nowhere else", async () => {
  await using home = await tempHome();
  await home.run("memorize", "Release steps", "Tag the release, then publish it.", "--global");
  const stored = await home.exec(["memorize", "release steps", "Press the green button."]);

  expect(stored.stderr).toContain('supersedes the global "Release steps"');
  expect(await home.json("recall", "tag and publish a release")).toMatchObject([
    { content: "Press the green button." },
    { scope: "global", labels: ['superseded by "release steps"'] },
  ]);
  expect(await home.json("recall", "release", { cwd: home.folder("code/bank") })).toMatchObject([
    { scope: "global", labels: [], links: [] },
  ]);
});

test("an edit cannot blank a memory, one may be titled like a note, and its JSON holds no control", async () => {
  await using home = await tempHome();
  await home.run("memorize", "README.md", "Keep it short.\u009b2J");

  expect((await home.exec(["edit", "README.md", ""])).stderr).toContain("is empty");
  expect(await home.run("show", "README.md")).toContain("Keep it short.");
  expect(await home.run("memories", "--json")).toContain("Keep it short.\\u009b2J");
});

test("an edit says when it reaches every project, and when a secret was masked", async () => {
  await using home = await tempHome();
  await home.run("memorize", "Token", "Ask for one.", "--global");

  const { stderr } = await home.exec(["edit", "Token", `It is ghp_${"x7Qk".repeat(9)}`]);
  expect(stderr).toContain("which every project sees. Secrets or private text in it were left out.");
});

test.each(["first", "last"])(
  "forgetting the %s of merged memories leaves none of their text",
  async (which) => {
    await using home = await tempHome();
    const first = await home.json("memorize", "One", "narwhal");
    await home.run("memorize", "Two", "quagga");
    const last = await home.json("memorize", "Three", "okapi");
    await home.run("memorize", "Other", "It only links to them.");
    await home.run("link", "Other", "One");
    await home.run("merge", "Two", "One");
    await home.run("merge", "Three", "Two");
    await home.run("forget", (which === "first" ? first : last).id, "--yes");

    expect(await home.bytesOnDisk()).not.toMatch(/narwhal|quagga|okapi/);
    expect(titles(await home.json("memories"))).toEqual(["Other"]);
  },
);
