import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";

import { tempHome } from "./support/home";

const FIRST = "3b0c8f52-6a1e-4d7b-9c34-0e5f7a21d9b8";
const SECOND = "91d4e6a0-2c7f-4b58-8a13-5f6e0c9b7d42";
const triviaFile = (id: string, title: string, body: string, more = "") =>
  `---\nuuid: ${id}\nmnemonic: ${title}\n${more}---\n\n${body}`;

test("an export has readable, distinct names, and restores everything in another home", async () => {
  await using home = await tempHome();
  await using other = await tempHome();
  home.write(
    "in/a.md",
    triviaFile(FIRST, "C++", "Use RAII.", `links:\n- target: ${SECOND}\n  type: supersedes\n`),
  );
  home.write("in/.md", triviaFile(SECOND, "日本語の設定", "全角に揃える。", "tags:\n- i18n\n"));
  home.write("in/Sharp.MD", "\uFEFF# C#\r\n\r\nUse records.\r\n");
  home.write("in/C.md", "No heading here.");
  await home.run("import", join(home.path, "in"));
  await home.run("rate", "C#", "--useful");
  await home.run("pin", "C#");
  await home.run("edit", "C", "--global");
  const out = join(home.path, "out");
  await home.run("export", out);
  await other.run("import", out);

  expect(readdirSync(out).sort()).toEqual(["c-plus-plus.md", "c-sharp.md", "c.md", "日本語の設定.md"]);
  const listed = await other.json("memories", "--sort", "title");
  expect(listed).toEqual(await home.json("memories", "--sort", "title"));
  expect(listed[1]).toMatchObject({ mnemonic: "C#", content: "Use records.", useful_count: 1, pinned: true });
  expect(await home.json("import", join(home.path, "in"))).toMatchObject({
    created: 0,
    updated: 0,
    unchanged: 4,
  });
});

test("an old file does not replace a newer memory, an edited one does, and export loses neither", async () => {
  await using home = await tempHome();
  const folder = home.folder("in");
  home.write("in/port.md", triviaFile(FIRST, "Port", "3000"));
  await home.run("import", folder);
  await home.run("edit", "Port", "4000");
  home.write("in/port.md", triviaFile(FIRST, "Port", "3000"));
  expect(await home.json("import", folder)).toMatchObject({ older: 1 });
  utimesSync(home.write("in/port.md", triviaFile(FIRST, "Port", "2000")), 1e9, 1e9);
  expect(await home.json("import", folder)).toMatchObject({ older: 1 });
  expect(await home.run("history", "Port")).toContain("2000");

  await home.run("export", folder);
  const exported = readFileSync(join(folder, "port.md"), "utf8");
  home.write("in/port.md", exported.replace(/4000\n$/, "5000\n"));
  expect((await home.exec(["export", folder])).stderr).toContain("Left port.md as it is");
  expect(await home.json("import", folder, "--dry-run")).toMatchObject({ updated: 1 });
  expect(await home.json("memories")).toMatchObject([{ content: "4000" }]);
  for (const content of ["4500", "4600", "5000"]) {
    home.write("in/port.md", exported.replace(/4000\n$/, `${content}\n`));
    await home.run("import", folder);
    expect(await home.json("memories")).toMatchObject([{ content }]);
  }

  const bank = { cwd: home.folder("code/bank") };
  expect(await home.json("import", folder, bank)).toMatchObject({ created: 1 });
  await home.run("forget", "Port", "--yes");
  expect(await home.json("import", folder)).toMatchObject({ created: 0, forgotten: 1 });
  expect(await home.json("memories", bank)).toMatchObject([{ content: "5000" }]);
});

test("broken files are all named with their causes, and nothing is imported", async () => {
  await using home = await tempHome();
  home.write("in/good.md", "Fine.");
  home.write("in/id.md", triviaFile("seven", "A", "text"));
  home.write("in/open.md", `---\nuuid: ${FIRST}\nmnemonic: B\n\ntext`);
  home.write("in/latin.md", new Uint8Array([0x63, 0x61, 0x66, 0xe9]));
  const { code, stderr } = await home.exec(["import", join(home.path, "in")]);

  expect(code).toBe(1);
  for (const line of [
    "id.md: `uuid` is not a UUID",
    "open.md: its front matter has no closing",
    "latin.md: it is not saved as UTF-8",
  ]) {
    expect(stderr).toContain(line);
  }
  expect(await home.json("memories")).toEqual([]);
});

test.each([
  ["the oldest", "", []],
  [
    "a recent",
    `ALTER TABLE memories ADD uuid TEXT; ALTER TABLE memories ADD title TEXT; ALTER TABLE memories ADD useful_count;
     UPDATE memories SET uuid = '${FIRST}', title = mnemonic, useful_count = 2 WHERE id = 1;
     CREATE TABLE mnemonics (memory_id, text); INSERT INTO mnemonics VALUES (1, 'Backups'), (1, 'dumps')`,
    ["dumps"],
  ],
])("%s trivia.db becomes global memories, and is only read", async (_, later, aliases) => {
  await using home = await tempHome();
  const path = join(home.folder("old #1"), "trivia.db");
  {
    using db = new Database(path);
    db.run(`PRAGMA journal_mode = WAL; CREATE TABLE memories (id INTEGER PRIMARY KEY, mnemonic, content, tags, created_at, updated_at);
      INSERT INTO memories VALUES (1, 'Backups', 'Nightly.', '["ops"]', '2025-03-01 10:00:00', '2025-03-02 10:00:00'),
        (2, 'backups', 'Kept a month.', NULL, '2025-04-01 10:00:00', '2025-04-01 10:00:00'); ${later || "SELECT 1"}`);
  }
  const snapshot = () => [readdirSync(home.folder("old #1")), readFileSync(path)];
  const before = snapshot();
  await home.run("import", path, { env: { TZ: "Asia/Tokyo" } });

  expect(await home.json("memories", "--sort", "title")).toMatchObject([
    {
      mnemonics: ["Backups", ...aliases],
      tags: ["ops"],
      scope: "global",
      created_at: "2025-03-01T10:00:00Z",
    },
    { mnemonic: "backups (2)", content: "Kept a month." },
  ]);
  expect(await home.json("import", path)).toMatchObject({ unchanged: 2 });
  expect(snapshot()).toEqual(before);
});

test("recall's history becomes sessions, but for those whose transcript is there", async () => {
  await using home = await tempHome();
  const known = home.transcript([{ user: "Tune the thumbnails" }]).payload.session_id.slice(0, 8);
  home.write("code/shop/recall.config.json", '{ "output_dir": "notes/log", "auto_save_context": "on_end" }');
  const history = `# Recall History — shop

## Session 0a1b2c3d — 2026-02-03 09:30

**You:** The invoice totals are off by a cent.
  - \`Bash: make test\`

**Claude:** I found it.

## Cause
Banker's rounding in the tax step.

## Session ${known} — 2026-02-04 09:30

**You:** Tune the thumbnails
`;
  home.write("code/shop/notes/log/history.md", history.replaceAll("\n", "\r\n"));

  expect(await home.json("import", ".", "--dry-run")).toMatchObject({ sessions: 1 });
  expect(await home.json("sessions")).toEqual([]);
  expect((await home.exec(["import", "."])).stderr).toContain("auto_save = true");
  expect((await home.json("search", "banker's rounding"))[0]).toMatchObject({
    session: "0a1b2c3d-recall",
    date: "2026-02-03",
  });
  expect(await home.json("import", "notes/log")).toMatchObject({ sessions: 0 });
});
