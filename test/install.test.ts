import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";

import { BINARY, tempHome } from "./support/home";

const SETTINGS = ".claude/settings.json";
const read = (home, path) => readFileSync(join(home.path, path), "utf8");
const settingsOf = (home, path = SETTINGS) => Bun.JSONC.parse(read(home, path).replace("\uFEFF", ""));
const stopHook = (home, path = SETTINGS) => settingsOf(home, path).hooks.Stop.at(-1).hooks[0];
const filesIn = (folder) => readdirSync(folder, { recursive: true }).toSorted();

function placeBinary(home, path) {
  const file = join(home.folder(dirname(path)), "keepsake");
  try {
    linkSync(BINARY, file);
  } catch {
    copyFileSync(BINARY, file);
  }
  return file;
}

async function runFrom(home, binary, ...args) {
  const child = Bun.spawn([binary, ...args], { cwd: home.project, env: home.env, stdout: "ignore" });
  expect(await child.exited).toBe(0);
}

/** Types `keys` once `cue` is on the screen. */
async function installOnTerminal(home, cue, keys) {
  let screen = "";
  const data = (terminal, bytes) => {
    const wasAsked = screen.includes(cue);
    screen += Buffer.from(bytes);
    if (!wasAsked && screen.includes(cue)) setTimeout(() => terminal.write(keys), 100);
  };
  const terminal = { cols: 160, rows: 30, data };
  expect(await Bun.spawn([BINARY, "install"], { cwd: home.project, env: home.env, terminal }).exited).toBe(0);
  return screen;
}

describe("install", () => {
  test("connects Claude Code, reads its history and says so", async () => {
    await using home = await tempHome();
    home.transcript([{ user: "Why does the ledger drift by a cent?" }, { reply: "Rounding happens twice." }]);

    const said = await home.run("install");

    expect(said).toContain("Connected Claude Code");
    expect(said).toContain("Read 2 turns from 1 transcript");
    const binary = join(home.store, "bin/keepsake");
    expect(stopHook(home)).toMatchObject({ command: binary, args: ["hook", "claude-code"] });
    expect(settingsOf(home).hooks.PostToolUse.map(({ matcher }) => matcher)).toEqual(["Read"]);
    expect(settingsOf(home, ".claude.json").mcpServers.keepsake).toMatchObject({
      command: binary,
      args: ["mcp"],
    });
    expect(filesIn(join(home.path, ".claude/commands/keepsake"))).toHaveLength(6);

    const installed = read(home, SETTINGS);
    expect(await home.run("install")).toContain("already connected");
    expect(read(home, SETTINGS)).toBe(installed);
  });

  test.each(["--dry-run", "--print"])("%s changes nothing", async (flag) => {
    await using home = await tempHome();
    home.write(SETTINGS, "{}");
    const before = filesIn(home.path);

    expect(await home.run("install", flag)).toContain("settings.json");

    expect(filesIn(home.path)).toEqual(before);
    expect(read(home, SETTINGS)).toBe("{}");
  });

  test.each([
    ["a missing brace", '{"env": {"TOKEN": "hunter2"}\n', "line 2"],
    ["a list", "[]", "does not hold an object"],
    ["hooks of the wrong shape", '{"hooks": {"Stop": {}}}', "hooks.Stop is not an array"],
    ["UTF-16", Buffer.from("\uFEFF{}", "utf16le"), "not UTF-8"],
  ])("refuses settings with %s, before it changes anything", async (_name, content, cause) => {
    await using home = await tempHome();
    home.write(SETTINGS, content);
    const before = filesIn(home.path);

    const { code, stderr } = await home.exec(["install"]);

    expect(code).toBe(1);
    expect(stderr).toContain(cause);
    expect(stderr).not.toContain("hunter2");
    expect(filesIn(home.path)).toEqual(before);
  });

  test("honours CLAUDE_CONFIG_DIR, and remembers the folder", async () => {
    await using home = await tempHome();
    const transcript = home.transcript([{ user: "Rename the billing module" }]);
    const work = home.folder("work-claude");
    await home.run("install", { env: { CLAUDE_CONFIG_DIR: work } });
    expect(settingsOf(home, "work-claude/.claude.json").mcpServers.keepsake).toBeDefined();
    expect(existsSync(join(home.path, SETTINGS))).toBe(false);

    home.write(join(work, "projects/shop", `${transcript.id}.jsonl`), readFileSync(transcript.path));
    rmSync(transcript.path);
    await home.run("sync", "--no-embed");
    expect(await home.run("sessions")).toContain("Rename the billing module");

    await home.run("uninstall");
    expect(filesIn(work)).toEqual(["projects", "projects/shop", `projects/shop/${transcript.id}.jsonl`]);
  });

  test("names a path that survives a Homebrew upgrade, and follows a binary that moved", async () => {
    await using home = await tempHome();
    const local = placeBinary(home, "my tools/bin/keepsake");
    await runFrom(home, local, "install", "claude-code");
    expect(stopHook(home).command).toBe(local);

    const cellar = placeBinary(home, "brew/Cellar/keepsake/9.9.9/bin/keepsake");
    symlinkSync(dirname(dirname(cellar)), join(home.folder("brew/opt"), "keepsake"));
    rmSync(join(home.store, "installed.jsonl"));
    await runFrom(home, cellar, "install");

    expect(stopHook(home).command).toBe(join(home.path, "brew/opt/keepsake/bin/keepsake"));
    expect(settingsOf(home).hooks.Stop).toHaveLength(1);
    expect(read(home, ".claude/commands/keepsake/save.md")).not.toContain("my tools");
  });

  test("on a terminal, a project can be left out before anything of it is read", async () => {
    await using home = await tempHome();
    home.transcript([{ user: "Tidy the checkout page" }]);
    await Bun.sleep(20);
    home.transcript([{ user: "Draft the confidential merger memo" }], { cwd: home.folder("code/client") });

    const screen = await installOnTerminal(home, "code/shop", " \r");
    await home.run("sync", "--no-embed");

    expect(screen).toContain("Left out 1 project");
    expect(await home.bytesOnDisk()).toContain("Tidy the checkout page");
    expect(await home.bytesOnDisk()).not.toContain("confidential merger");
  });

  test("offers trivia's memories, and imports them only on a yes", async () => {
    await using home = await tempHome();
    using trivia = new Database(join(home.folder(".claude"), "trivia.db"));
    trivia.run(`CREATE TABLE memories (id INTEGER PRIMARY KEY, mnemonic, content, tags, created_at, updated_at);
      INSERT INTO memories VALUES (1, 'Editor', 'Indent with tabs.', '[]', '2026-01-02 03:04:05', '2026-01-02 03:04:05')`);

    expect(await home.run("install")).toContain("keepsake import");
    expect((await home.json("status")).store.memories).toBe(0);

    await installOnTerminal(home, "Import it?", "y");
    expect((await home.json("status")).store.memories).toBe(1);
  });
});

describe("uninstall", () => {
  test.each([
    ["an empty file", ""],
    ["only a comment", "// mine"],
    [
      "a byte-order mark, CRLF and tabs",
      '\uFEFF{\r\n\t"model": "opus", // the big one\r\n\t"hooks": { },\r\n}\r\n',
    ],
    ["hooks of their own", '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"say done"}]}]}}'],
  ])("gives back settings with %s, byte for byte", async (_name, original) => {
    await using home = await tempHome();
    home.write(SETTINGS, original);
    const binary = placeBinary(home, "bin/keepsake");

    await runFrom(home, binary, "install");
    expect(stopHook(home).command).toBe(binary);
    await home.run("uninstall");

    expect(read(home, SETTINGS)).toBe(original);
    expect(filesIn(join(home.path, ".claude"))).toEqual(["settings.json"]);
    expect(existsSync(join(home.path, ".claude.json"))).toBe(false);
  });

  test("keeps a linked file's link and mode, later settings, and a command that the user edited", async () => {
    await using home = await tempHome();
    const real = home.write("dotfiles/claude.json", '{\n  "model": "opus"\n}\n');
    chmodSync(real, 0o664);
    symlinkSync(real, join(home.folder(".claude"), "settings.json"));
    await home.run("install");
    home.write(real, read(home, SETTINGS).replace('"opus"', '"sonnet"'));
    home.write(".claude/commands/keepsake/log.md", "My own words");

    expect(await home.run("uninstall")).toContain("it holds your own text");

    expect(lstatSync(join(home.path, SETTINGS)).isSymbolicLink()).toBe(true);
    expect(statSync(real).mode & 0o777).toBe(0o664);
    expect(read(home, SETTINGS)).toBe('{\n  "model": "sonnet"\n}\n');
    expect(filesIn(join(home.path, ".claude/commands/keepsake"))).toEqual(["log.md"]);
  });

  test("stops the worker and leaves only data; --purge removes that, and nothing of the user's", async () => {
    await using home = await tempHome({ worker: true });
    home.transcript([{ user: "Speed up the image import" }]);
    await home.run("install");
    while (!(await home.json("status")).worker) await Bun.sleep(100);
    // A catch up that is killed leaves this behind.
    home.write(".keepsake/runtime/embed-1.lock-journal", "");
    home.write(".keepsake/web-secret", "");

    await home.run("uninstall");
    await Bun.sleep(200);
    expect(home.workers()).toEqual([]);
    expect(readdirSync(home.store).filter((name) => !/^keepsake\.|^backups$/.test(name))).toEqual([]);
    expect(await home.run("sessions")).toContain("Speed up the image import");

    home.write(".keepsake/backups/photos.tar", "mine");
    home.write(".keepsake/runtime/npm/build/dist/keepsake", "");
    await home.run("uninstall", "--purge");
    expect(filesIn(home.store)).toEqual(["backups", "backups/photos.tar"]);
  });
});
