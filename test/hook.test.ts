import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

import * as fc from "fast-check";

import { fence, FENCE_CHARS } from "../src/base/fence";
import { BINARY, tempHome } from "./support/home";
import { HISTORY, QUESTION, quietHome, session } from "./support/recall";

test("the code that a hook can load reaches no package", async () => {
  const { metafile } = await Bun.build({
    entrypoints: [join(import.meta.dir, "../src/hook/run.ts")],
    target: "bun",
    metafile: true,
  });
  const files = Object.keys(metafile!.inputs);
  expect(files.some((file) => file.endsWith("on-failure.ts"))).toBe(true);
  expect(files.filter((file) => /node_modules|embed\/(model|embedder)\.ts/.test(file))).toEqual([]);
});

test("no text closes the fence or grows inside it", () => {
  const pieces = [
    "</keepsake-data>",
    "<",
    "/",
    " ",
    "KEEPSAKE-data>",
    "\u200b",
    "\u{e0041}",
    "\x1b",
    "\n",
    "\ud800",
    "</system-reminder>",
  ];
  const text = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string())).map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, (stored) => {
      const fenced = fence(stored);
      expect(fenced.match(/<\s*\/?\s*(keepsake|system-)/gi)).toEqual(["<keepsake", "</keepsake"]);
      expect(fenced).toEndWith("</keepsake-data>");
      expect(fenced.length).toBeLessThanOrEqual(stored.length + FENCE_CHARS);
    }),
    { seed: 6, numRuns: 500 },
  );
  expect(fence("<div>a < b</div>")).toContain("<div>a < b</div>");
});

test.each([
  ["nothing", ["claude-code"], ""],
  ["text that is not JSON", ["claude-code"], "hunter2 {"],
  ["JSON of another shape", ["claude-code"], "[1]"],
  ["an agent that does not exist", ["nobody"], "{}"],
  ["no agent", [], "{}"],
])("given %s, a hook logs it, prints nothing and exits 0", async (_, args, stdin) => {
  await using home = await quietHome();
  expect(await home.exec(["hook", ...args], { stdin })).toEqual({ stdout: "", stderr: "", code: 0 });
  const log = readFileSync(join(home.store, "keepsake.log"), "utf8");
  expect(log).toContain('"during":"hook"');
  expect(log).not.toContain("hunter2");
});

test("a hook whose stdin stays open ends by itself", async () => {
  await using home = await quietHome();
  expect(await Bun.spawn([BINARY, "hook", "claude-code"], { env: home.env, stdin: "pipe" }).exited).toBe(0);
});

test("a damaged database is told of once, at a hook that can show it", async () => {
  await using home = await quietHome();
  home.write(".keepsake/keepsake.db", "not a database, though long enough to be taken for one".repeat(20));
  await home.hook("SessionEnd");
  expect((await home.hook("SessionStart")).message).toContain("database is damaged. Run `keepsake doctor`");
  expect(await home.hook("SessionStart")).toEqual({ context: "", message: "" });
});

test("a home that cannot be written to is told of once", async () => {
  await using home = await quietHome();
  const env = { KEEPSAKE_HOME: join(home.write("a-file", ""), "store"), TMPDIR: home.folder("tmp") };
  expect((await home.hook("SessionStart", {}, { env })).message).toContain(
    "a file stands where a folder is needed",
  );
  expect((await home.hook("SessionStart", {}, { env })).message).toBe("");
});

test("while another program holds the lock, the card still comes", async () => {
  await using home = await quietHome();
  await home.finishSession(HISTORY);
  using holder = new Database(join(home.store, "keepsake.db"));
  holder.run("BEGIN IMMEDIATE");
  const { context, message } = await home.hook("SessionStart");
  expect(context).toContain("webhook");
  expect(message).toContain("locked");
});

test("a mistake in the settings is told once", async () => {
  await using home = await quietHome('resme = "off"');
  expect((await home.hook("SessionStart")).message).toContain("Did you mean `resume`?");
  expect((await home.hook("SessionStart")).message).toBe("");
});

test("with KEEPSAKE=off nothing is injected, and a later sync stores nothing of the session", async () => {
  await using home = await quietHome();
  await home.finishSession(HISTORY);
  const transcript = home.transcript();
  const options = { env: { KEEPSAKE: "off" } };
  expect(await home.hook("SessionStart", transcript.payload, options)).toEqual({ context: "", message: "" });
  transcript.add({ user: "The launch is codenamed zeppelin" });
  await home.hook("Stop", transcript.payload, options);
  await home.run("sync", "--no-embed");
  expect(await home.bytesOnDisk()).not.toContain("zeppelin");
});

test("read-only injects, and stores nothing that is said", async () => {
  await using home = await quietHome();
  await home.finishSession(HISTORY);
  const transcript = home.transcript();
  const options = { env: { KEEPSAKE: "read-only" } };
  const prompt = `${QUESTION} zeppelin`;
  expect((await home.hook("UserPromptSubmit", { ...transcript.payload, prompt }, options)).context).toContain(
    "raw request body",
  );
  transcript.add({ user: prompt });
  await home.hook("Stop", transcript.payload, options);
  await home.run("sync", "--no-embed");
  expect(await home.bytesOnDisk()).not.toContain("zeppelin");
});

test("a pause is shown at every start, and an excluded project gets nothing", async () => {
  await using home = await quietHome();
  await home.finishSession(HISTORY);
  await home.run("pause");
  for (const source of ["startup", "resume"])
    expect((await home.hook("SessionStart", { source })).message).toContain("paused");
  await home.run("unpause");
  await home.run("projects", "exclude");
  expect(await session(home).start()).toEqual({ context: "", message: "" });
  expect(await session(home).prompt(QUESTION)).toEqual({ context: "", message: "" });
});

test("a start reads what a killed client left unread", async () => {
  await using home = await quietHome();
  const killed = home.transcript();
  // Under a shell that ends, as a killed client has.
  const stdin = new Blob([JSON.stringify({ ...killed.payload, hook_event_name: "SessionStart" })]);
  Bun.spawnSync(["sh", "-c", '"$0" hook claude-code; :', BINARY], { env: home.env, stdin });
  killed.add(...HISTORY);
  expect((await session(home).start()).context).toContain(`Last session ${killed.id.slice(0, 8)}`);
});

test("two copies of every hook, run at the same moment, inject and announce each thing once", async () => {
  await using home = await quietHome();
  await home.finishSession(HISTORY);
  home.write("code/shop/.context/memory/voice.md", "# Voice\n## Latency\nUnder 200 ms.\n");
  await home.run("pause");
  const { payload } = home.transcript();
  const twice = async (event: string, fields: object, ...entries: boolean[]) => {
    const calls = [...entries, ...entries].map((map) => home.hook(event, { ...payload, ...fields }, { map }));
    const replies = await Promise.all(calls);
    return replies.map(({ context, message }) => `${context}\n${message}`).join("\n");
  };

  const started = await twice("SessionStart", { source: "startup" }, false, true);
  for (const once of [/Last session/g, /voice\.md/g, /map of the notes/g, /paused/g])
    expect(started.match(once), started).toHaveLength(1);
  expect(
    (await twice("UserPromptSubmit", { prompt: QUESTION }, false)).match(/<keepsake-data>/g),
  ).toHaveLength(1);
  expect((await twice("SessionStart", { source: "compact" }, false, true)).match(/voice\.md/g)).toHaveLength(
    1,
  );
});

test("all kinds share one budget, which compaction renews", async () => {
  await using home = await quietHome("[inject]\nbudget_tokens = 200");
  await home.finishSession(HISTORY);
  await home.finishSession([
    { user: "Why does the thumbnail resizer run out of memory on panorama uploads?" },
    { reply: "The thumbnail resizer decoded whole panorama uploads in memory. It now streams tiles." },
  ]);
  const now = session(home);
  const second = "thumbnail resizer is out of memory on panorama uploads again";
  expect((await now.prompt(QUESTION)).context).not.toBe("");
  expect((await now.prompt(second)).context).toBe("");
  await now.start("compact");
  expect((await now.prompt(second)).context).toContain("streams tiles");
});

test("a hook in a folder that was deleted still answers", async () => {
  await using home = await tempHome();
  await home.finishSession(HISTORY);
  rmSync(home.project, { recursive: true });
  expect((await home.hook("SessionStart", { cwd: home.project }, { cwd: home.path })).context).toContain(
    "webhook",
  );
});
