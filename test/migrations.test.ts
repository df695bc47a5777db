import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { migrate, MIGRATIONS } from "../src/store/migrate";
import { tempHome } from "./support/home";

test("a newer database is refused and left untouched", async () => {
  await using home = await tempHome();
  await home.run("sync", "--no-embed");
  home.query(`PRAGMA user_version = ${MIGRATIONS.length + 1}`);
  const before = readFileSync(join(home.store, "keepsake.db"));

  await home.finishSession([{ user: "Something new" }]);
  const { code, stderr } = await home.exec(["sync"]);

  expect(code).toBe(1);
  expect(stderr).toContain("newer keepsake");
  expect(readFileSync(join(home.store, "keepsake.db")).equals(before)).toBe(true);
});

test("another program's database is refused and left untouched", async () => {
  await using home = await tempHome();
  const path = join(home.path, "other.db");
  new Database(path).run("CREATE TABLE things (name)");
  const before = readFileSync(path);

  expect((await home.exec(["sync"], { env: { KEEPSAKE_DB: path } })).stderr).toContain("another program's");
  expect(readFileSync(path).equals(before)).toBe(true);
});

test("an upgrade backs up first, and a failed one changes nothing", async () => {
  await using home = await tempHome();
  await home.finishSession([{ user: "Keep this" }]);
  await home.stopWorkers();
  using db = new Database(join(home.store, "keepsake.db"));
  const hasNewTable = () => db.query("SELECT 1 FROM sqlite_master WHERE name = 'later'").get() !== null;
  const tableAtBackup: boolean[] = [];
  const backUp = () => void tableAtBackup.push(hasNewTable());

  expect(() => migrate(db, backUp, [...MIGRATIONS, "CREATE TABLE later (a); BROKEN"])).toThrow();
  expect(hasNewTable()).toBe(false);
  migrate(db, backUp, [...MIGRATIONS, "CREATE TABLE later (a)"]);

  expect(tableAtBackup).toEqual([false, false]);
  expect(hasNewTable()).toBe(true);
  expect(db.query("SELECT text FROM turns").all()).toEqual([{ text: "Keep this" }]);
});
