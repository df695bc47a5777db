// Damages bytes and text, where the tests of each parser damage values, and goes in through the binary.
import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { readJsonLines } from "../../src/base/files";
import { codex } from "../support/agents/codex";
import { gemini } from "../support/agents/gemini";
import type { Home } from "../support/home";
import { connect } from "../support/mcp";
import { HISTORY } from "../support/recall";
import { cappedHome } from "./caps";
import { Chance, LONG, TIMEOUT_MS } from "./chance";
import { expectSound, startWorker, storedTexts } from "./store";

const ROUNDS = LONG ? Array.from({ length: 40 }, (_, round) => round) : [0];

const ODD = [
  ..."\0\n\r\t \"'`\\{}[]()<>:,*&!|#%?-^/.\u2028\ufeff\u202e😀İß",
  ...String.raw`\ud800 \u0000 null 1e999 -1 99999999999999999999 __proto__ constructor ../ NEAR( AND
    <private> <system-reminder> <command-name> <task-notification> <pasted_content &a *a <<: !!binary ---
    +275760-09-13T00:00:00Z 0000-00-00 9999-12-31`.split(/\s+/),
];
const ODD_VALUES = [null, true, -1, 1e300, 0.5, "", [], {}, [[]], "/", "..", "+275760-09-13T00:00:00Z"];

function damageText(text: string, chance: Chance) {
  for (let count = 1 + chance.below(3); count > 0; count--) {
    const at = chance.below(text.length + 1);
    const end = chance.pick([at, at, at + chance.below(20)]);
    const put = chance.pick([
      chance.pick(ODD),
      chance.pick(ODD),
      "",
      text.slice(chance.below(at), at).slice(0, 60),
    ]);
    text =
      text.slice(0, at) +
      put.repeat(chance.below(12) === 0 ? 30_000 / (put.length + 1) : 1) +
      text.slice(end);
  }
  return text;
}

/** It stays JSON, so that the damage gets past the first parse. */
function damageJson(json: string, chance: Chance) {
  return JSON.stringify(JSON.parse(json), (key, value) => {
    if (key === "" || chance.below(12) > 0) return value;
    return typeof value === "string" && chance.below(3) > 0
      ? damageText(value, chance)
      : structuredClone(chance.pick(ODD_VALUES));
  });
}

const damage = (json: string, chance: Chance) =>
  chance.pick([damageText, damageJson, damageJson])(json, chance);

/** A failure with a stack is one that no code expected. */
function expectNoBug(home: Home) {
  const failures = readJsonLines<{ stack?: string }>(join(home.store, "keepsake.log"));
  expect(
    failures.filter(({ stack }) => stack !== undefined).map((each) => JSON.stringify(each).slice(0, 900)),
  ).toEqual([]);
}

async function expectResultOrRefusal(home: Home, args: string[]) {
  const { stderr, code } = await home.exec(args);
  expect(code, `${args}: ${stderr}`).toBeOneOf([0, 1]);
  expect(stderr).not.toMatch(/^\s+at /m);
}

const STEPS = [
  ...HISTORY,
  { command: "npm test", output: "Error: no", failed: true },
  { summary: "So far." },
];

test.each(ROUNDS)(
  "damaged transcripts are read, listed and briefed, and a sound last line is kept (%d)",
  async (round) => {
    await using home = await cappedHome();
    const chance = new Chance(`transcripts ${round}`);
    const endings = [];
    for (let count = 0; count < 60; count++) {
      const steps = [...STEPS, { user: `Last words ${count}` }];
      const fixture = chance.pick([codex, gemini, undefined, undefined]);
      const { path } = fixture ? fixture.write(home, steps) : home.transcript(steps);
      const lines = readFileSync(path, "utf8").trim().split("\n");
      const sound = lines.findIndex((line) => line.includes("Last words"));
      const damaged = lines.map((line, at) => (at < sound && chance.below(2) ? damage(line, chance) : line));
      writeFileSync(path, `${damaged.join("\n")}\n`);
      if (!fixture) endings.push(`Last words ${count}`);
    }

    expect((await home.json("sync", "--no-embed")).failures).toEqual([]);
    expect(storedTexts(home)).toEqual(expect.arrayContaining(endings));
    await home.run("log", "--all", "--limit", "100");
    await home.run("export", "--all", home.folder("backup"));
    await home.run("import", home.folder("backup"), "--dry-run");
    await home.hook("SessionStart");
    expectNoBug(home);
  },
  TIMEOUT_MS,
);

test.each(ROUNDS)(
  "a hook answers a damaged payload with JSON or nothing, and exits 0 (%d)",
  async (round) => {
    await using home = await cappedHome(2);
    const chance = new Chance(`payloads ${round}`);
    const { payload } = await home.finishSession(HISTORY);
    const worker = round % 2 === 0 ? await startWorker(home, []) : undefined;
    const events = {
      "claude-code": [
        "SessionStart",
        "UserPromptSubmit",
        "PostToolUse",
        "PostToolUseFailure",
        "Stop",
        "SessionEnd",
      ],
      codex: ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"],
      gemini: ["SessionStart", "BeforeAgent", "AfterTool", "AfterAgent"],
      opencode: ["SessionStart", "UserPromptSubmit", "FileRead", "CommandFailed", "Stop"],
    };
    for (let count = 0; count < 40; count++) {
      const [agent, names] = chance.pick(Object.entries(events));
      const tool = { command: "npm test", file_path: "src/webhook.ts", path: "src/webhook.ts" };
      const fields = {
        ...payload,
        ...tool,
        session_id: chance.pick([payload.session_id, `session-${count}`]),
        hook_event_name: chance.pick(names),
        source: chance.pick(["startup", "resume", "compact"]),
        prompt: "Why does the Stripe webhook signature check fail?",
        last_assistant_message: "It is fixed.",
        tool_name: chance.pick(["Read", "Bash", "read_file", "run_shell_command"]),
        tool_input: tool,
        error: "Exit code 1\nError: the signature does not match",
      };
      const stdin = damage(JSON.stringify(fields), chance);
      const { stdout, ...rest } = await home.exec(["hook", agent], { stdin });
      expect(rest, stdin).toEqual({ stderr: "", code: 0 });
      expect(JSON.parse(stdout.trim() || "{}")).toBeObject();
    }
    if (worker) expect(home.workers()).toContain(worker);
    expectNoBug(home);
  },
  TIMEOUT_MS,
);

const MEMORY_FILE = `---
uuid: ID
mnemonic: "Title ID"
name: Deploys
description: When they go out
mnemonics: [Releases ID]
tags:
- ops
links:
- target: 019e7db7-d89c-7070-b812-4435399bcd61
  created: 2026-03-09
updated: 2026-03-09T14:05:00Z
useful_count: 2
---
# Deploys
They go out on [[Tuesdays]].
`;

/** YAML that is small to read and endless to walk. */
const NESTS = Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}, *a${at}]\n`);
const TRAPS = ["uuid", "mnemonic", "tags", "links", "name", "description", "metadata", "title"].flatMap(
  (key) =>
    [
      `a0: &a0 [x]\n${NESTS.join("")}${key}: *a30`,
      `${key}: &a [*a]`,
      `${key}: ${"[".repeat(20_000)}${"]".repeat(20_000)}`,
    ].map((fields) => `---\n${key === "mnemonic" ? "" : "mnemonic: Trap\n"}${fields}\n---\nText\n`),
);

test.each(ROUNDS)(
  "damaged front matter is read as a note, and imported or refused with a cause (%d)",
  async (round) => {
    await using home = await cappedHome();
    const chance = new Chance(`front matter ${round}`);
    const notes = home.folder("code/shop/.context/memory");
    const texts = Array.from({ length: 60 }, () =>
      damageText(MEMORY_FILE.replaceAll("ID", crypto.randomUUID()), chance),
    );
    const paths = [...texts, ...TRAPS].map((text, at) => home.write(`${notes}/${at}.md`, text));

    await home.run("sync", "--no-embed");
    await home.run("map");
    await expectResultOrRefusal(home, ["notes", "check"]);
    await using mcp = await connect(home);
    const outcomes = new Set();
    for (const directory of paths) {
      const { text, isError } = await mcp.attempt("import", { directory, dry_run: true });
      if (isError) expect(text).toMatch(/\.md: (?:its? |`|A )/);
      outcomes.add(isError);
    }
    expect(outcomes.size).toBe(2);
    expectNoBug(home);
  },
  TIMEOUT_MS,
);

test.each(ROUNDS)(
  "any query gives hits or none, and any date is used or refused (%d)",
  async (round) => {
    await using home = await cappedHome(20);
    const chance = new Chance(`queries ${round}`);
    await home.finishSession(HISTORY);
    await using mcp = await connect(home);
    await mcp.call("memorize", { mnemonic: "Webhooks", content: "Stripe signs the raw body." });
    const dates = [
      "2026-03-09",
      "9 March 2026",
      "3 days ago",
      "last week",
      "2026-03-09T14:05:00+01:00",
      "99999y",
    ];
    for (let count = 0; count < 30; count++) {
      const date = damageText(chance.pick(dates), chance);
      const query = `webhook ${damageText('"stripe signature" src/webhook.ts', chance)} ${date}`;
      await mcp.call("search", { query });
      await mcp.call("recall", { query, full_text_search: query });
      const { text, isError } = await mcp.attempt("search", { query: "webhook", since: date });
      if (isError) expect(text).toContain("is not a date");
      await mcp.attempt("show", { id: query.slice(8) });
    }
    expectNoBug(home);
    expectSound(home);
  },
  TIMEOUT_MS,
);
