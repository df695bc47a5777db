import { expect, test } from "bun:test";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

import { BINARY, type Home } from "../support/home";
import { quietHome } from "../support/recall";
import { Chance, LONG, TIMEOUT_MS } from "./chance";
import { type Job, Killer, start } from "./killer";
import {
  backupOfAnotherHome,
  column,
  examine,
  expectSound,
  expectStoredOnce,
  memoryTitles,
  Said,
  storedTexts,
} from "./store";

/** One command to kill, on a store that holds what all earlier rounds have confirmed. */
interface Round extends Job {
  /** Checks the store as the kill left it. */
  killed?(): unknown;
  /** The next run, where that is not the same command again. */
  finish?(): unknown;
  finished(): unknown;
}

interface Scene {
  home: Home;
  chance: Chance;
  said: Said;
  round: number;
}

const keepsake = (...args: string[]) => [BINARY, ...args];

function capture({ home, chance, said }: Scene): Round {
  const transcript = home.transcript();
  const reply = said.add(transcript, 20);
  const hook_event_name = chance.pick(["Stop", "SessionEnd"]);
  return {
    command: keepsake("hook", "claude-code"),
    stdin: JSON.stringify({ ...transcript.payload, hook_event_name, last_assistant_message: reply }),
    finished: () => expectStoredOnce(home, said),
  };
}

function sync({ home, chance, said, round }: Scene): Round {
  for (const project of ["shop", "blog"])
    said.add(home.transcript([], { cwd: home.folder(`code/${project}`) }), 3);
  home.write("code/shop/.context/memory/plan.md", `# Plan\nStep ${round}: ${chance.words(30)}\n`);
  // So that this run makes one.
  rmSync(join(home.store, "backups"), { recursive: true, force: true });
  return {
    command: keepsake("sync"),
    async finished() {
      expectStoredOnce(home, said);
      expect(column(home, "SELECT text FROM passages WHERE text LIKE '%Step %'")).toEqual([
        expect.stringContaining(`Step ${round}:`),
      ]);
      expect((await home.json("status")).embedding.pending).toBe(0);
      expect(readdirSync(join(home.store, "backups"))).toEqual([expect.stringMatching(/\.db$/)]);
    },
  };
}

function writeMemories({ home, chance, round }: Scene, count: number, links = "") {
  const titles = Array.from({ length: count }, (_, at) => `Fact ${round} ${at}`);
  for (const title of titles)
    home.write(`in-${round}/${title}.md`, `---\nmnemonic: ${title}\n${links}---\n${chance.words(30)}\n`);
  return { titles, folder: join(home.path, `in-${round}`) };
}

function importMemories(scene: Scene): Round {
  const { home } = scene;
  const before = memoryTitles(home);
  const { titles, folder } = writeMemories(scene, 8);
  const after = [...before, ...titles].sort();
  return {
    command: keepsake("import", folder),
    killed: () => expect([before, after]).toContainEqual(memoryTitles(home)),
    finished: () => expect(memoryTitles(home)).toEqual(after),
  };
}

async function importBackup({ home, said, round }: Scene): Promise<Round> {
  const titles = [...memoryTitles(home), `Old-${round}`].sort();
  return {
    command: keepsake("import", await backupOfAnotherHome(home, said, `Old-${round}`)),
    finished() {
      expectStoredOnce(home, said);
      expect(memoryTitles(home)).toEqual(titles);
    },
  };
}

async function mergeMemories(scene: Scene): Promise<Round> {
  const { home, round } = scene;
  const [keep, discard] = [crypto.randomUUID(), crypto.randomUUID()];
  const { folder } = writeMemories(scene, 3, `links:\n- target: ${discard}\n`);
  for (const id of [keep, discard])
    home.write(`${folder}/${id}.md`, `---\nuuid: ${id}\nmnemonic: Half ${id}\n---\nText ${id} ${round}\n`);
  await home.run("import", folder);
  const state = () =>
    home.query(
      `SELECT (SELECT status FROM memories WHERE id = ?2) AS discarded,
         (SELECT count(*) FROM memory_links WHERE target_id = ?1) AS links,
         (SELECT count(*) FROM memory_versions WHERE instr(content, ?1) AND instr(content, ?2)) AS joined`,
      keep,
      discard,
    )[0];
  const merged = { discarded: "merged", links: 3, joined: 1 };
  return {
    command: keepsake("merge", keep, discard),
    killed: () => expect([{ discarded: "active", links: 0, joined: 0 }, merged]).toContainEqual(state()),
    finish: () => state().joined || home.run("merge", keep, discard),
    finished: () => expect(state()).toEqual(merged),
  };
}

async function mergeProjects({ home, said, round }: Scene): Promise<Round> {
  const cwd = home.folder(`code/old-${round}`);
  said.add(home.transcript([], { cwd }), 10);
  await home.run("sync", "--no-embed");
  const isApart = () => column(home, "SELECT root FROM projects").includes(cwd);
  return {
    command: keepsake("projects", "merge", cwd, home.project, "--yes"),
    finish: () => isApart() && home.run("projects", "merge", cwd, home.project, "--yes"),
    finished() {
      expect(isApart()).toBe(false);
      expect(column(home, "SELECT DISTINCT shelf FROM passages WHERE turn_id")).toHaveLength(1);
    },
  };
}

async function upgrade({ home, said }: Scene): Promise<Round> {
  said.add(home.transcript(), 100);
  await home.run("sync", "--no-embed");
  const state = () =>
    column(home, "SELECT user_version || count(*) FROM pragma_user_version, sqlite_master")[0];
  const before = state();
  const isUpgraded = () => column(home, "SELECT sum(length IS NULL) FROM turns")[0] === 0;
  return {
    command: [process.execPath, join(import.meta.dir, "upgrade.ts")],
    killed: () => expect(state() === before || isUpgraded()).toBe(true),
    finished() {
      expect(isUpgraded()).toBe(true);
      expect(readdirSync(join(home.store, "backups"))).toEqual(["keepsake.before-upgrade.db"]);
    },
  };
}

async function restore({ home, said }: Scene): Promise<Round> {
  said.add(home.transcript(), 2);
  await home.run("memorize", "Deploys", "They go out on Tuesdays.");
  await home.run("sync");
  rmSync(join(home.path, ".claude"), { recursive: true });
  home.write(".keepsake/keepsake.db", "damaged ".repeat(1000));
  return {
    command: keepsake("doctor"),
    finish: () => examine(home),
    finished() {
      expect(memoryTitles(home)).toEqual(["Deploys"]);
      expectStoredOnce(home, said);
      expect(readdirSync(home.store).filter((name) => name.includes(".damaged-"))).not.toEqual([]);
    },
  };
}

/** With the kills of a long run, and what each round starts from. */
const VICTIMS = [
  ["capture", 100, capture, "the last round"],
  ["sync", 100, sync, "the last round"],
  ["importing memories", 50, importMemories, "the last round"],
  ["importing a backup", 50, importBackup, "the last round"],
  ["merging memories", 70, mergeMemories, "the last round"],
  ["merging projects", 30, mergeProjects, "the last round"],
  ["the first migration", 60, capture, "no store"],
  ["an upgrade", 40, upgrade, "no store"],
  ["doctor's restore", 40, restore, "no store"],
] as const;

test.each(VICTIMS)(
  "killed during %s, the store stays sound and whole, and the next run finishes",
  async (name, longKills, plan, startsFrom) => {
    const chance = new Chance(name);
    const killer = new Killer(chance);
    await using home = await quietHome();
    let said = new Said(chance);
    // Unpacks the model, which would make the rehearsal unlike the runs after it.
    if (startsFrom === "the last round") {
      said.add(home.transcript());
      await home.run("sync");
    }

    for (let round = 0, kills = 0; kills < (LONG ? longKills : 2); round++) {
      if (startsFrom === "no store") {
        said = new Said(chance);
        const files = readdirSync(home.store).filter((file) => /\.db|backups/.test(file));
        for (const path of [...files.map((file) => join(home.store, file)), join(home.path, ".claude")])
          rmSync(path, { recursive: true, force: true });
      }
      const job = await plan({ home, chance, said, round });
      const wasSound = plan !== restore && existsSync(join(home.store, "keepsake.db"));
      const confirmed = wasSound ? storedTexts(home) : [];
      if (round === 0) await killer.rehearse(home, job);
      else if (await killer.strike(home, job)) {
        kills++;
        if (wasSound) expectSound(home);
        if (wasSound) expect(new Set(confirmed).difference(new Set(storedTexts(home))).size).toBe(0);
        await job.killed?.();
        if (job.finish) await job.finish();
        else expect(await start(home, job).exited).toBe(0);
      }
      await job.finished();
      expectSound(home);
      expect(existsSync(join(home.store, "keepsake.log"))).toBe(false);
    }
  },
  TIMEOUT_MS,
);
