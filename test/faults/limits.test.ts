// What is past a limit here is also past the cap on memory, so a command that took it in would be killed.
import { expect, test } from "bun:test";
import { readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";

import { LIMITS } from "../../src/base/limits";
import type { Home } from "../support/home";
import { connect } from "../support/mcp";
import { serve } from "../support/web";
import { cappedHome } from "./caps";
import { LONG } from "./chance";
import { storedTexts } from "./store";

const PAST_THE_CAP_BYTES = 2.7e9;

/** Adds bytes that take no room on the disk. */
function swell(path: string, bytes = PAST_THE_CAP_BYTES) {
  truncateSync(path, statSync(path).size + bytes);
  return path;
}

/** Has the next commands read `opening`, and then a line that never ends. */
function feedEndlessly(home: Home, opening = "") {
  const script = `{ printf %s "$0"; yes 'and on' | tr -d '\\n'; } 2>/dev/null | "$@"`;
  home.launcher = ["sh", "-c", script, opening, ...home.launcher];
}

test("the cap on memory holds", async () => {
  await using home = await cappedHome();
  const fill = (bytes: number) => [process.execPath, "-e", `Buffer.alloc(${bytes}, 1)`];
  expect(Bun.spawnSync([...home.launcher, ...fill(1e6)]).success).toBe(true);
  if (process.platform === "linux")
    expect(Bun.spawnSync([...home.launcher, ...fill(PAST_THE_CAP_BYTES)]).success).toBe(false);
});

test("a transcript's line past the limit is skipped and told of, and the turns around it are kept", async () => {
  await using home = await cappedHome();
  const transcript = home.transcript([{ user: "Before" }]);
  swell(transcript.path, LONG ? PAST_THE_CAP_BYTES : LIMITS.transcriptLineBytes + 1);
  transcript.add({ raw: "" }, { reply: "After" });

  expect((await home.exec(["sync", "--no-embed"])).stderr).toContain(
    "1 unreadable line (damaged, or over 64 MB)",
  );
  expect(storedTexts(home)).toEqual(["Before", "After"]);
});

test("a paste just within the limits delays no hook, and its two ends are stored", async () => {
  await using home = await cappedHome(2);
  const line = 'at handler (src/auth.ts:12) token="abc" password: none; see https://example.com/a?key=1\n';
  const paste = (bytes: number) => `Start\n${line.repeat(bytes / (line.length + 3) - 100)}End`;
  const transcript = home.transcript([{ user: "Before" }]);
  const prompt = paste(LIMITS.hookPayloadBytes);
  expect((await home.hook("UserPromptSubmit", { ...transcript.payload, prompt })).message).toBe("");
  transcript.add({ user: paste(LIMITS.transcriptLineBytes) });
  expect((await home.hook("Stop", transcript.payload)).message).toBe("");

  await home.run("sync", "--no-embed");
  expect(storedTexts(home)).toEqual(["Before", expect.stringMatching(/^Start[^]{60000,64000}End$/)]);
});

test("what is private or secret in a huge paste stays out, wherever the paste is cut", async () => {
  await using home = await cappedHome();
  const filler = "An ordinary line of the log.\n".repeat(30_000);
  const token = `ghp_${"x7Qk".repeat(60)}`;
  await home.finishSession([
    { user: `Start ${filler}<private>${filler}zeppelin</private> End` },
    // Each end shrinks to so little that its cut is kept.
    { reply: `${token} `.repeat(4000) },
  ]);
  expect(storedTexts(home)[0]).toEndWith(" End");
  expect(await home.bytesOnDisk()).not.toMatch(/zeppelin|x7Qk/);
});

test("a hook's payload past the limit is refused in the log, and the agent goes on", async () => {
  await using home = await cappedHome();
  feedEndlessly(home, '{"hook_event_name":"UserPromptSubmit","prompt":"');
  expect(await home.exec(["hook", "claude-code"])).toEqual({ stdout: "", stderr: "", code: 0 });
  expect(readFileSync(join(home.store, "keepsake.log"), "utf8")).toContain("over 32 MB");
});

test.each([
  ["code/shop/.context/memory/big.md", ["sync", "--no-embed"], 0, "big.md: it is over 1 MB"],
  ["code/shop/in/big.md", ["import", "in"], 1, "big.md: it is larger than 1 MB"],
  ["code/shop/keepsake.toml", ["sessions"], 1, "at most 256 KB"],
  ["code/shop/trivia.toml", ["sessions"], 1, "at most 256 KB"],
  [".claude/settings.json", ["install", "--dry-run"], 1, "over 64 MB"],
  [".codex/config.toml", ["install", "--dry-run"], 1, "over 64 MB"],
])("%s past its limit is refused by name", async (path, args, code, refusal) => {
  await using home = await cappedHome();
  await home.run("sessions");
  swell(home.write(path, "# Big\n"));
  expect(await home.exec(args)).toMatchObject({ code, stderr: expect.stringContaining(refusal) });
  await home.hook("SessionStart", {}, { map: true });
});

test("a note and a memory at their limits are taken, and a memory past it is refused", async () => {
  await using home = await cappedHome();
  const filler = (size: number) =>
    "The ledger is rounded once.\n".repeat(size).slice(0, size - 9) + " zeppelin";
  home.write("code/shop/.context/memory/big.md", filler(LIMITS.noteBytes));
  await home.run("import", home.write("in/Big.md", filler(LIMITS.memoryChars)));
  await home.run("sync", "--no-embed");
  expect(home.query("SELECT DISTINCT shelf FROM passages WHERE text LIKE '%zeppelin'")).toHaveLength(2);

  feedEndlessly(home);
  expect(await home.exec(["memorize", "Endless"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("at most 262,144 characters"),
  });
});

test("a request past the limit is refused, and the server answers the next", async () => {
  await using home = await cappedHome();
  const query = "ledger ".repeat(LIMITS.requestBytes / 7 + 1);
  await using mcp = await connect(home);
  expect(await mcp.refusal("search", { query })).toContain("over 2 MB");
  await mcp.call("list-tags");

  await using web = await serve(home);
  expect((await web.request("POST /why", { prompt: query })).status).toBe(413);
  expect((await web.request("POST /why", { prompt: "" })).status).not.toBe(413);
});

test("an MCP message that never ends stops the server, which says why", async () => {
  await using home = await cappedHome();
  feedEndlessly(home, '{"jsonrpc":"2.0","id":1,"method":"');
  expect(await home.exec(["mcp"])).toMatchObject({ code: 1, stderr: expect.stringContaining("over 2 MB") });
});
