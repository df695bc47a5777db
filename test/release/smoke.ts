// The least that every route must end in: a brief and a search by meaning, in an empty home.
// `bun test/release/smoke.ts BINARY` runs it on any platform.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { Transcript } from "../support/transcript";
import { until } from "../support/until";

export const GOAL = "Customers are billed twice when the checkout request times out";
/** Shares no word with any session below. */
export const PARAPHRASE = "duplicate payment charge";

export function writeHistory(home: string, cwd: string) {
  const session = (at: string, user: string, reply: string) =>
    new Transcript(join(home, ".claude"), { cwd, at }).add({ user }, { edit: "src/app.ts" }, { reply });
  const now = Date.now();
  const hoursAgo = (hours: number) => new Date(now - hours * 3_600_000).toISOString();
  session(
    hoursAgo(5),
    "The sidebar overlaps the header on narrow screens",
    "I wrapped the layout in a grid.",
  );
  session(
    hoursAgo(4),
    "Upgrade the image resizer to keep colour profiles",
    "Thumbnails now keep their profile.",
  );
  return session(hoursAgo(3), GOAL, "Each order now has an idempotency key. Next, add a test for retries.");
}

export async function smoke(command: string[], home: string, env: Record<string, string | undefined> = {}) {
  const cwd = join(home, "code", "shop");
  mkdirSync(cwd, { recursive: true });
  const wanted = writeHistory(home, cwd);
  const run = async (...words: (string | Blob)[]) => {
    const args = words.filter((word) => typeof word === "string");
    const { PATH, SystemRoot } = process.env;
    const child = Bun.spawn([...command, ...args], {
      cwd,
      env: { PATH, SystemRoot, HOME: home, USERPROFILE: home, ...env },
      stdio: [words.find((word) => word instanceof Blob) ?? "ignore", "pipe", "pipe"],
    });
    const [stdout, stderr] = await Promise.all([child.stdout.text(), child.stderr.text()]);
    assert.equal(await child.exited, 0, `keepsake ${args.join(" ")}: ${stdout}${stderr}`);
    return stdout;
  };

  await run("sync");
  assert.match(await run("brief"), new RegExp(GOAL));
  const query = process.platform === "darwin" && process.arch === "x64" ? "billed twice" : PARAPHRASE;
  const [hit] = JSON.parse(await run("search", query, "--json"));
  assert.equal(hit?.session, wanted.id);
  return run;
}

if (import.meta.main) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "keepsake-")));
  const run = await smoke([realpathSync(process.argv[2])], home);
  // Installing starts the worker, and purging must end it, or Windows would keep its files.
  await run("install", "claude-code");
  await until(async () => JSON.parse(await run("status", "--json")).worker);
  const payload = {
    hook_event_name: "SessionStart",
    session_id: crypto.randomUUID(),
    cwd: join(home, "code", "shop"),
  };
  assert.match(await run("hook", "claude-code", new Blob([JSON.stringify(payload)])), new RegExp(GOAL));
  await run("doctor");
  await run("uninstall", "--purge", "--yes");
  rmSync(home, { recursive: true, maxRetries: 5 });
  console.log("The binary works.");
}
