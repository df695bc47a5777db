import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

import { BINARY, tempHome } from "./support/home";

const SESSION = [{ user: "Why does the ledger drift by a cent?" }, { reply: "The total is rounded twice." }];

/** The checks by subject, with the exit code. */
async function examine(home, args = [], env = {}) {
  const { stdout, code } = await home.exec(["doctor", "--json", ...args], { env });
  return { code, ...Object.fromEntries(JSON.parse(stdout).map((check) => [check.subject, check])) };
}

async function runningWorker(home) {
  await home.hook("SessionStart", { source: "startup" });
  for (;;) {
    const { worker } = await home.json("status");
    if (worker && !worker.catchingUp) return worker.pid;
    await Bun.sleep(100);
  }
}

describe("doctor", () => {
  test("passes a sound install, and names each way that its connection breaks", async () => {
    await using home = await tempHome();
    home.folder(".claude");
    expect(await examine(home)).toMatchObject({ code: 1, Agents: { remedy: "Run `keepsake install`." } });

    await home.run("install");
    expect(await examine(home)).toMatchObject({
      code: 0,
      "Claude Code": { outcome: "ok" },
      Log: { outcome: "ok" },
    });
    expect(home.query("SELECT * FROM sessions")).toEqual([]);

    const binary = join(home.store, "bin/keepsake");
    rmSync(binary);
    chmodSync(home.write(binary, "#!/bin/sh\nexit 0\n"), 0o700);
    expect((await examine(home))["Claude Code"].finding).toContain("The start hook did not");

    await home.run("install");
    expect(statSync(binary).size).toBe(statSync(BINARY).size);

    rmSync(binary);
    expect((await examine(home))["Claude Code"].outcome).toBe("repaired");

    const settings = JSON.parse(readFileSync(join(home.path, ".claude/settings.json"), "utf8"));
    home.write(".claude/settings.json", JSON.stringify({ ...settings, disableAllHooks: true }));
    expect((await examine(home))["Claude Code"].finding).toContain("disableAllHooks");

    delete settings.hooks.Stop;
    home.write(".claude/settings.json", JSON.stringify(settings));
    expect((await examine(home))["Claude Code"]).toMatchObject({
      outcome: "fault",
      remedy: "Run `keepsake install claude-code`.",
    });
  });

  test("stores what the hooks missed, makes missing vectors and closes an open database", async () => {
    await using home = await tempHome();
    home.transcript(SESSION);
    await home.run("sync");
    home.transcript([{ user: "Move the cron job to midnight" }]);
    rmSync(join(home.store, "keepsake.vectors.db"));
    chmodSync(join(home.store, "keepsake.db"), 0o644);

    expect(await examine(home)).toMatchObject({
      Disk: { outcome: "repaired" },
      Transcripts: { outcome: "repaired" },
      Meaning: { outcome: "repaired" },
    });

    expect(await home.json("status")).toMatchObject({ store: { sessions: 2 }, embedding: { pending: 0 } });
    expect(statSync(join(home.store, "keepsake.db")).mode & 0o777).toBe(0o600);
  });

  test("sets a damaged database aside and brings the sessions back, but not in a dry run", async () => {
    await using home = await tempHome();
    home.transcript(SESSION);
    await home.run("sync", "--no-embed");
    home.write(".keepsake/keepsake.db", "not a database at all".repeat(500));

    expect((await examine(home, ["--dry-run"])).Database.outcome).toBe("fault");
    expect((await examine(home)).Database.outcome).toBe("repaired");

    expect(readdirSync(home.store).filter((name) => name.includes(".damaged-"))).not.toEqual([]);
    expect(await home.run("sessions")).toContain("ledger drift");
  });

  test("names a locked database and a home that cannot be written to", async () => {
    await using home = await tempHome();
    await home.run("status");
    using db = new Database(join(home.store, "keepsake.db"));
    db.run("BEGIN IMMEDIATE");
    expect((await examine(home)).Database.finding).toContain("locked");

    const KEEPSAKE_HOME = join(home.write("a-file", ""), "store");
    expect((await examine(home, [], { KEEPSAKE_HOME })).Disk).toMatchObject({ outcome: "fault" });
  });

  test("stops a hung worker, and clears the socket of a killed one", async () => {
    await using home = await tempHome({ worker: true });
    process.kill(await runningWorker(home), "SIGKILL");
    await home.stopWorkers();
    expect((await examine(home)).Worker.finding).toContain("stale socket");

    const pid = await runningWorker(home);
    process.kill(pid, "SIGSTOP");
    expect((await examine(home)).Worker).toMatchObject({
      outcome: "repaired",
      finding: expect.stringContaining("hung"),
    });
    expect(home.workers()).not.toContain(pid);
  });

  test("tells of a typo, missing git, a logged failure, and notes and memories whose files are gone", async () => {
    await using home = await tempHome({ settings: 'resumee = "full"' });
    home.repository();
    home.write("code/shop/src/cart.ts", "export const total = 1;\n");
    home.write("code/shop/src/tax.ts", "export const rate = 2;\n");
    home.git(home.project, "add", ".");
    home.git(home.project, "commit", "-qm", "Add the cart");
    home.write("code/shop/.context/memory/tax.md", "# Tax\nRates are in `src/tax.ts`.\n");
    await home.run("memorize", "Tax rates", "They are kept in src/tax.ts.");
    home.git(home.project, "rm", "-q", "src/tax.ts");
    home.git(home.project, "commit", "-qm", "Drop tax");
    await home.run("hook", "claude-code", { stdin: "not JSON" });

    const checks = await examine(home);
    expect(checks.Settings.details.join()).toContain("resumee");
    expect(checks.Log.outcome).toBe("warning");
    expect(checks.Knowledge.details).toEqual([
      expect.stringContaining("tax.md"),
      expect.stringContaining("Tax rates"),
    ]);
    expect((await examine(home, [], { PATH: "/nowhere" })).Git.outcome).toBe("warning");
  });
});

describe("a capture that stops silently", () => {
  async function promptAndEnd(home, transcript, steps) {
    await home.hook("UserPromptSubmit", { ...transcript.payload, prompt: "Fix the rounding" });
    transcript.add(...steps);
    await home.hook("SessionEnd", { ...transcript.payload, reason: "other" });
  }

  test("is told at the next start, once, and by doctor", async () => {
    await using home = await tempHome();
    await promptAndEnd(home, home.transcript(), [{ raw: '{"type":"turn-of-a-new-format"}' }]);

    expect((await home.hook("SessionStart", { source: "startup" })).message).toContain("could be captured");
    expect((await home.hook("SessionStart", { source: "startup" })).message).toBe("");
    expect((await examine(home)).Log.details.join()).toContain("could be captured");
  });

  test("is not claimed of a session that keeps no transcript", async () => {
    await using home = await tempHome();
    const transcript = home.transcript();
    await promptAndEnd(home, transcript, []);
    rmSync(transcript.path);

    expect((await home.hook("SessionStart", { source: "startup" })).message).toBe("");
  });
});

test("status counts this project apart from the store, and shows a pause", async () => {
  await using home = await tempHome();
  home.transcript(SESSION);
  home.transcript(SESSION, { cwd: home.folder("code/blog") });
  await home.run("sync", "--no-embed");
  await home.run("pause");

  expect(await home.json("status")).toMatchObject({
    project: { name: "shop", sessions: 1 },
    store: { sessions: 2, projects: 2, turns: 4 },
    agents: [{ name: "claude-code", state: "not connected" }],
  });
  expect(await home.run("status")).toContain("paused since");
  expect(existsSync(join(home.path, ".claude/settings.json"))).toBe(false);
});
