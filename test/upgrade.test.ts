// The next release is a real binary, built from this source with a later version.
import { Database } from "bun:sqlite";
import { afterAll, beforeAll, expect, test } from "bun:test";
import { copyFileSync, cpSync, mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

import manifest from "../package.json";
import { ROOT } from "../src/build/folders";
import { SOURCES } from "../src/build/npm/fingerprint.mjs";
import { shell } from "./release/served";
import { BINARY, type Home, tempHome } from "./support/home";
import { connectMcp } from "./support/mcp";
import { until } from "./support/until";

const NEXT_VERSION = "99.0.0";
const GOAL = "Speed up the image import";

const source = mkdtempSync(join(tmpdir(), "keepsake-next-"));
const sameSchema = join(source, "same-schema");
const newSchema = join(source, "new-schema");

beforeAll(async () => {
  for (const name of SOURCES) cpSync(join(ROOT, name), join(source, name), { recursive: true });
  for (const name of ["node_modules", ".cache"]) symlinkSync(join(ROOT, name), join(source, name));
  const build = async (outfile: string) => {
    await Bun.$`${process.execPath} build.ts`.cwd(source);
    renameSync(join(source, "dist/keepsake"), outfile);
  };
  await Bun.write(join(source, "package.json"), JSON.stringify({ ...manifest, version: NEXT_VERSION }));
  await build(sameSchema);
  await Bun.write(join(source, "src/store/migrations/002-next.sql"), "CREATE TABLE next (id INTEGER);");
  await build(newSchema);
});
afterAll(() => rmSync(source, { recursive: true }));

function place(home: Home, binary: string, path: string) {
  const file = join(home.path, path);
  home.folder(dirname(file));
  rmSync(file, { force: true });
  copyFileSync(binary, file);
  return file;
}

async function run(home: Home, line: string) {
  const { code, stdout, stderr } = await shell(line, home.env, home.project);
  expect(code, stderr).toBe(0);
  return stdout;
}

function startSession(home: Home, binary: string) {
  const payload = { hook_event_name: "SessionStart", session_id: crypto.randomUUID(), cwd: home.project };
  return run(home, `echo '${JSON.stringify(payload)}' | ${binary} hook claude-code`);
}

function runningWorker(home: Home, binary: string) {
  return until(async () => JSON.parse(await run(home, `${binary} status --json`)).worker);
}

async function installedAt(path: string) {
  const home = await tempHome({ worker: true });
  home.transcript([{ user: GOAL }, { edit: "import.ts" }, { reply: "It reads in parallel now." }]);
  const binary = place(home, BINARY, path);
  await run(home, `${binary} install claude-code`);
  return { home, binary, worker: await runningWorker(home, binary) };
}

test("the next release's first hook replaces the worker, and backs up before it migrates", async () => {
  const { binary, worker, ...installed } = await installedAt(".local/bin/keepsake");
  await using home = installed.home;

  place(home, newSchema, ".local/bin/keepsake");
  expect(await startSession(home, binary)).toContain(GOAL);

  expect((await runningWorker(home, binary)).version).toBe(NEXT_VERSION);
  expect(home.workers()).not.toContain(worker.pid);
  expect(home.query("PRAGMA user_version")).toEqual([{ user_version: 2 }]);
  using backup = new Database(join(home.store, "backups/keepsake.before-version-2.db"), { readonly: true });
  expect(backup.query("SELECT user_version, title FROM pragma_user_version, sessions").values()).toEqual([
    [1, GOAL],
  ]);

  await home.stopWorkers();
  home.query("PRAGMA wal_checkpoint(TRUNCATE)");
  const before = readFileSync(join(home.store, "keepsake.db"));
  expect(await home.exec(["sync"])).toMatchObject({ code: 1, stderr: expect.stringContaining("newer") });
  expect(await startSession(home, BINARY)).toContain("newer keepsake");
  expect(readFileSync(join(home.store, "keepsake.db")).equals(before)).toBe(true);
});

test("the agents' copy follows a newer binary from another folder, and not an older one", async () => {
  await using home = (await installedAt("Downloads/first/keepsake")).home;
  const copy = join(home.store, "bin/keepsake");

  await run(home, `${place(home, sameSchema, "Downloads/second/keepsake")} sessions`);
  expect(await run(home, `${copy} --version`)).toContain(NEXT_VERSION);

  rmSync(join(home.path, "Downloads/second"), { recursive: true });
  await home.run("sessions");
  expect(await run(home, `${copy} --version`)).toContain(NEXT_VERSION);
});

test("a server goes on working when an upgrade has removed its binary", async () => {
  const { binary, ...installed } = await installedAt("first/bin/keepsake");
  await using home = installed.home;
  await using mcp = await connectMcp(binary, home.project, home.env);
  await mcp.call("search", { query: "image import" });

  rmSync(binary);
  const next = place(home, sameSchema, "second/bin/keepsake");
  await startSession(home, next);
  await runningWorker(home, next);

  await mcp.call("memorize", { mnemonic: "Deploys", content: "Staging is released every Friday" });
  expect(await mcp.call("search", { query: "image import" })).toContain(GOAL);
});
