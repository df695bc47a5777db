import { expect, test } from "bun:test";
import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

import { type Home, tempHome } from "./support/home";

const texts = (home: Home) => home.query("SELECT text FROM turns ORDER BY id").map((turn) => turn.text);

test("each turn is stored once as the session runs, and outlives its transcript", async () => {
  await using home = await tempHome();
  const session = home.transcript([
    { user: "Fix the cart total" },
    { reply: "It adds instead of multiplying." },
  ]);
  await home.hook("Stop", session.payload);
  session.add(
    { user: "Go on" },
    { edit: "src/cart.ts" },
    { command: "npm test", output: "1 failing", failed: true },
  );
  await home.hook("Stop", session.payload);
  await home.run("sync", "--no-embed");
  rmSync(session.path);
  await home.run("sync", "--no-embed");

  expect(texts(home)).toEqual([
    "Fix the cart total",
    "It adds instead of multiplying.",
    "Go on",
    "src/cart.ts",
    "npm test",
  ]);
  expect(await home.run("search", "multiplying")).toContain("It adds instead");
});

test("a reply that is not on disk at Stop is kept, and replaced when it lands", async () => {
  await using home = await tempHome();
  const session = home.transcript([{ user: "Name the queue" }]);
  await home.hook("Stop", { ...session.payload, last_assistant_message: "Call it outbox." });
  expect(texts(home)).toEqual(["Name the queue", "Call it outbox."]);

  session.add({ reply: "Call it outbox." });
  await home.hook("Stop", { ...session.payload, last_assistant_message: "Call it outbox." });
  expect(texts(home)).toEqual(["Name the queue", "Call it outbox."]);
  expect(await home.json("search", "outbox")).toHaveLength(1);
});

test("a fork's copies are stored once, and both sessions keep their goal", async () => {
  await using home = await tempHome();
  const original = home.transcript([{ user: "Move billing to webhooks" }, { reply: "Polling is gone." }]);
  const fork = home.transcript();
  writeFileSync(fork.path, readFileSync(original.path, "utf8").replaceAll(original.id, fork.id));
  fork.parent = original.parent;
  fork.add({ user: "Try signed payloads" });
  await home.run("sync", "--no-embed");

  expect(texts(home).sort()).toEqual(["Move billing to webhooks", "Polling is gone.", "Try signed payloads"]);
  expect(await home.run("brief", fork.id)).toContain("Move billing to webhooks");
  expect(await home.run("brief", original.id)).toContain("Move billing to webhooks");
  expect(await home.run("brief", original.id)).not.toContain("signed");
});

test("a moved transcript is read on from where it was, in the same project", async () => {
  await using home = await tempHome();
  const session = await home.finishSession([{ user: "First half" }]);
  session.add({ user: "Second half" });
  const moved = join(home.path, ".claude/projects/other", `${session.id}.jsonl`);
  mkdirSync(dirname(moved));
  renameSync(session.path, moved);
  await home.run("sync", "--no-embed");

  expect(texts(home)).toEqual(["First half", "Second half"]);
  expect(await home.json("projects")).toHaveLength(1);
});

test("a bad line is counted once and skipped, and a half-written one is waited for", async () => {
  await using home = await tempHome();
  const session = home.transcript([
    { user: "Before" },
    { raw: '{"type":"user","mess' },
    { user: "After" },
    { user: "Last" },
  ]);
  const whole = readFileSync(session.path);
  writeFileSync(session.path, whole.subarray(0, -20));
  expect(await home.json("sync", "--no-embed")).toMatchObject({ turns: 2, badLines: 1 });

  appendFileSync(session.path, whole.subarray(-20));
  expect(await home.json("sync", "--no-embed")).toMatchObject({ turns: 1, badLines: 0 });
});

test("turns that the user rewound past are marked", async () => {
  await using home = await tempHome();
  const session = home.transcript([{ user: "Pick a store" }, { reply: "Which kind?" }]);
  const branchPoint = session.parent;
  session.add({ user: "Use files" }, { reply: "Files it is." });
  session.parent = branchPoint;
  session.add({ user: "Use SQLite" });
  await home.run("sync", "--no-embed");

  expect(home.query("SELECT text FROM turns WHERE rewound")).toEqual([
    { text: "Use files" },
    { text: "Files it is." },
  ]);
});

test("the store is its owner's alone", async () => {
  await using home = await tempHome();
  const store = join(home.path, "fresh/store");
  await home.run("sync", "--no-embed", { env: { KEEPSAKE_HOME: store } });

  expect(statSync(store).mode & 0o077).toBe(0);
  expect(statSync(join(store, "keepsake.db")).mode & 0o077).toBe(0);
});

test("records that share a line are all read, also after one that was cut short", async () => {
  await using home = await tempHome();
  const session = home.transcript([
    { user: "One" },
    { reply: 'Two {"a":1}{"b":2}' },
    { user: "Cut" },
    { user: "Three" },
  ]);
  const [one, two, cut, three] = readFileSync(session.path, "utf8").split("\n");
  writeFileSync(session.path, `${one}${two}\n${cut.slice(0, -20)}${three}\n`);

  expect(await home.json("sync", "--no-embed")).toMatchObject({ turns: 3, badLines: 1 });
  expect(texts(home)).toEqual(["One", 'Two {"a":1}{"b":2}', "Three"]);
});

test("a session of another system's folder does not join the project that sync runs in", async () => {
  await using home = await tempHome();
  home.repository();
  home.transcript([{ user: "For another client" }], { cwd: "C:\\code\\bank" });
  await home.run("sync", "--no-embed");

  expect(await home.run("sessions")).not.toContain("another client");
  expect(await home.run("sessions", "--all")).toContain("another client");
});
