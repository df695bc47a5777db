import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";

import { noClaude, runClaude } from "../support/clients/claude-code";
import { quietHome } from "../support/recall";
import { LONG } from "./chance";
import { canMount, privateMounts } from "./disk";
import { expectNothingLost, livedIn, runSession } from "./lived-in";
import { examine, startWorker, storedTexts } from "./store";

describe.skipIf(!canMount)("on a disk", () => {
  // With some room the store opens, and a write fails part of the way through.
  const rooms = LONG ? [0, 4, 16, 32, 40, 48, 64] : [0, 64];
  test.each([...rooms.map((freeKb) => [freeKb, "no"] as const), [0, "a"] as const])(
    "that has %d KB left, with %s worker, the user is told once, and all is stored when there is room",
    async (freeKb, worker) => {
      await using lived = await livedIn("full");
      const { home, said } = lived;
      await using disk = await privateMounts(home);
      // What is written here afterwards is not on the small disk.
      home.write(".keepsake/keepsake.toml", "worker = true\n");
      disk.shrink();
      if (worker === "a") await startWorker(home);
      disk.fill(freeKb);

      expect(await runSession(home, said)).toEqual([expect.stringContaining("The disk is full.")]);
      const refused = await home.exec(["import", home.write("in/Big.md", "A long fact. ".repeat(15_000))]);
      expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("The disk is full.") });
      expect((await examine(home)).Disk.finding).toContain("full");

      await home.stopWorkers();
      disk.free();
      await expectNothingLost(home, said);
    },
  );

  test("that is read-only, the user is told once, and all is stored when it is writable", async () => {
    await using lived = await livedIn("read-only");
    const { home, said } = lived;
    await using disk = await privateMounts(home);
    disk.makeReadOnly();

    expect(await runSession(home, said)).toEqual([expect.stringContaining("read-only")]);
    expect((await examine(home)).Disk).toMatchObject({
      outcome: "fault",
      finding: expect.stringContaining("read-only"),
    });

    disk.makeWritable();
    await expectNothingLost(home, said);
  });
});

test.if(LONG).each(["a", "no"])(
  "a lock that is held through a whole session, with %s worker, is told of once, and costs no turn",
  async (worker) => {
    await using lived = await livedIn("locked");
    const { home, said } = lived;
    if (worker === "a") await startWorker(home);
    {
      using holder = new Database(join(home.store, "keepsake.db"));
      holder.run("BEGIN IMMEDIATE");
      expect(await runSession(home, said)).toEqual([expect.stringContaining("locked")]);
    }
    await expectNothingLost(home, said);
  },
);

test.each([
  ["is missing", undefined],
  ["never answers", "#!/bin/sh\nexec /bin/sleep 30\n"],
])("where git %s, hooks go on in time, and doctor names it", async (_, script) => {
  await using lived = await livedIn("git");
  const { home, said } = lived;
  home.git(home.project, "commit", "-q", "--allow-empty", "-m", "Move on");
  if (script) chmodSync(home.write("bin/git", script), 0o700);
  home.env.PATH = home.folder("bin");

  expect(await runSession(home, said)).toEqual([]);
  expect((await examine(home, "--dry-run")).Git.outcome).toBe("warning");
  home.env.PATH = "/usr/bin:/bin";
  await expectNothingLost(home, said);
});

test.skipIf(noClaude)(
  "a session whose folder is deleted under the real client is captured to its end",
  async () => {
    await using home = await quietHome();
    home.write("code/shop/leave.sh", `rm -r '${home.project}'\n`);
    home.write(".claude/settings.json", JSON.stringify({ permissions: { allow: ["Bash(sh leave.sh)"] } }));
    await home.run("install");
    const { output } = await runClaude({
      home: home.path,
      cwd: home.project,
      env: { KEEPSAKE_WORKER: "off" },
      prompts: ["Remove this checkout."],
      replies: [{ tools: [{ name: "Bash", input: { command: "sh leave.sh" } }] }, { text: "It is gone." }],
    });
    expect(existsSync(home.project)).toBe(false);
    expect(storedTexts(home), output).toContain("It is gone.");
  },
);

test("a command in a folder that was deleted names the cause", async () => {
  await using home = await quietHome();
  home.launcher = ["sh", "-c", 'rmdir "$PWD" && exec "$@"', "sh"];
  expect(await home.exec(["doctor"])).toMatchObject({ code: 1, stderr: expect.stringContaining("deleted") });
});
