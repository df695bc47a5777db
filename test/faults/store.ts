// Fills a store with turns that can be counted, and checks what it holds.
import { Database } from "bun:sqlite";
import { expect } from "bun:test";
import { join } from "node:path";

import type { Home } from "../support/home";
import { quietHome } from "../support/recall";
import type { Transcript } from "../support/transcript";
import { until } from "../support/until";
import type { Chance } from "./chance";

/** Everything that was said in a home's transcripts. No two turns have the same text. */
export class Said {
  readonly texts: string[] = [];

  constructor(private chance: Chance) {}

  /** Gives the last reply. */
  add(transcript: Transcript, exchanges = 1) {
    for (let count = 0; count < exchanges; count++) {
      const user = `Question ${this.texts.length}: why does the ${this.chance.words(8)} fail?`;
      const reply = `Answer ${this.texts.length}: ${this.chance.words(40)}.`;
      transcript.add({ user }, { reply });
      this.texts.push(user, reply);
    }
    return this.texts.at(-1);
  }
}

export const storedTexts = (home: Home) => column(home, "SELECT text FROM turns");

export function column(home: Home, sql: string) {
  return home.query(sql).map((row) => Object.values(row)[0]);
}

export function memoryTitles(home: Home) {
  return column(
    home,
    `SELECT title FROM memories m JOIN memory_versions v ON v.memory_row_id = m.row_id AND v.version = m.version
     WHERE status = 'active'`,
  ).sort();
}

export function expectStoredOnce(home: Home, said: Said) {
  expect(storedTexts(home).sort()).toEqual(said.texts.toSorted());
}

/** Sound to SQLite, and with an index and counts that agree with the turns. */
export function expectSound(home: Home) {
  using db = new Database(join(home.store, "keepsake.db"));
  db.run("PRAGMA busy_timeout = 10000");
  expect(db.query("PRAGMA integrity_check").values()).toEqual([["ok"]]);
  expect(db.query("PRAGMA foreign_key_check").values()).toEqual([]);
  for (const strays of [
    "SELECT id FROM passages EXCEPT SELECT rowid FROM passage_terms",
    "SELECT rowid FROM passage_terms EXCEPT SELECT id FROM passages",
    "SELECT id FROM turns EXCEPT SELECT turn_id FROM passages",
    "SELECT turn_id FROM passages WHERE turn_id IS NOT NULL EXCEPT SELECT id FROM turns",
    `SELECT id FROM sessions WHERE prompt_count !=
       (SELECT count(*) FROM turns WHERE session_row_id = sessions.row_id AND kind = 'prompt')`,
  ])
    expect(db.query(strays).values(), strays).toEqual([]);
}

/** A backup of another machine's sessions and memories, which no transcript here could bring back. */
export async function backupOfAnotherHome(home: Home, said: Said, title: string) {
  await using other = await quietHome();
  const cwd = other.folder(`code/${title}`);
  for (let count = 0; count < 3; count++) said.add(other.transcript([], { cwd }), 5);
  await other.run("sync", "--no-embed");
  await other.run("import", other.write(`in/${title}.md`, "It came from a backup."), { cwd });
  const folder = home.folder(`backup-${title}`);
  await other.run("export", "--all", folder);
  return folder;
}

/** Gives a quiet home a worker, which then answers its hooks. Returns its pid once it has caught up. */
export async function startWorker(home: Home, launcher = home.launcher): Promise<number> {
  home.write(".keepsake/keepsake.toml", "worker = true\n");
  Object.assign(home.env, { KEEPSAKE_WORKER: "" });
  const usual = home.launcher;
  home.launcher = launcher;
  await home.hook("SessionEnd");
  home.launcher = usual;
  return until(async () => {
    const { worker } = await home.json("status");
    return worker && !worker.catchingUp && worker.pid;
  });
}

/** `doctor`'s checks by subject. */
export async function examine(home: Home, ...flags: string[]) {
  const { stdout, stderr } = await home.exec(["doctor", "--json", ...flags]);
  expect(stdout, stderr).toStartWith("[");
  return Object.fromEntries(JSON.parse(stdout).map((check) => [check.subject, check]));
}
