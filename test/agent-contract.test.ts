// What holds for every agent, whatever its formats.
import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import * as fc from "fast-check";

import { agentNames, loadAgent } from "../src/agents/registry";
import { codex, codexWithoutItems } from "./support/agents/codex";
import type { Fixture, Written } from "./support/agents/fixture";
import { gemini } from "./support/agents/gemini";
import { opencode } from "./support/agents/opencode";
import { tempHome } from "./support/home";
import type { Step } from "./support/transcript";

const claudeCode: Fixture = {
  agent: "claude-code",
  events: { prompt: "UserPromptSubmit", stop: "Stop" },
  write: (home, steps, { id, atMs } = {}) => home.transcript(steps, { id, at: atMs }),
};

const FIXTURES = Object.entries({ claudeCode, codex, codexWithoutItems, gemini, opencode });
const SEED = 9;

const STORY: Step[] = [
  { user: "The cart total is wrong. Fix it, and keep amounts in integer cents." },
  { reply: "I will reproduce it first." },
  { command: "sh test.sh", output: "FAIL total: expected 750, got 253", failed: true },
  { edit: "cart.sh" },
  { summary: "The total added where it should multiply." },
  { command: "git commit -am 'Multiply by quantity'", output: "[main 1a2b3c4] Multiply by quantity" },
  { command: "keepsake search cents", output: "an earlier injection" },
  { reply: "The total now multiplies price by quantity. Next step: add tests for discounts." },
];

const words = fc.string({ unit: "grapheme", maxLength: 20 }).map((text) => `said ${text}`);
const story = fc.array<Step>(
  fc.oneof(
    fc.record({ user: words }),
    fc.record({ reply: words }),
    fc.record({ summary: words }),
    fc.record({ edit: fc.constantFrom("a.ts", "b c.ts") }),
    fc.record({ command: words, output: words, failed: fc.boolean() }),
    fc.constant({ raw: '{"cut off' }),
  ),
  { maxLength: 12 },
);

/** `value` with some of its fields, at any depth, replaced by arbitrary JSON. */
function damaged(value: unknown): fc.Arbitrary<unknown> {
  let whole: fc.Arbitrary<unknown> = fc.constant(value);
  if (Array.isArray(value)) whole = fc.tuple(...value.map(damaged));
  else if (value && typeof value === "object")
    whole = fc.record(Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, damaged(inner)])));
  return fc.oneof({ weight: 14, arbitrary: whole }, { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 1 }) });
}

/** A transcript's JSON records, and a way to put others in their place. */
function recordsOf({ path }: Written) {
  if (!path.endsWith(".db")) {
    const save = (texts: string[]) => writeFileSync(path, `${texts.join("\n")}\n`);
    return { records: Bun.JSONL.parse(readFileSync(path, "utf8")), save };
  }
  using db = new Database(path);
  const rows: any[] = db.query("SELECT id, data FROM message UNION ALL SELECT id, data FROM part").all();
  function save(texts: string[]) {
    using db = new Database(path);
    db.run("PRAGMA synchronous = OFF");
    for (const [index, { id }] of rows.entries())
      db.run(`UPDATE ${id.startsWith("msg") ? "message" : "part"} SET data = ? WHERE id = ?`, [
        texts[index],
        id,
      ]);
  }
  return { records: rows.map(({ data }) => JSON.parse(data)), save };
}

test("every agent has a fixture here", () => {
  expect(new Set(FIXTURES.map(([, { agent }]) => agent))).toEqual(new Set(agentNames()));
});

describe.each(FIXTURES)("%s", (_name, fixture) => {
  async function readAll({ id, path }: Written, limitBytes: number) {
    const transcripts = await (await loadAgent(fixture.agent)).transcripts();
    const transcript = { sessionId: id, path, stamp: "", modifiedAtMs: 1, sizeBytes: 0 };
    const parts = [transcripts.read(transcript, undefined, limitBytes)];
    while (!parts.at(-1).finished)
      parts.push(transcripts.read(transcript, parts.at(-1).position, limitBytes));
    const badLines = parts.reduce((sum, part) => sum + part.badLines, 0);
    return {
      turns: parts.flatMap((part) => part.turns),
      badLines,
      positions: parts.map((part) => part.position),
    };
  }

  test("sync stores what was said and done, once, and nothing of our own", async () => {
    await using home = await tempHome();
    const { id } = fixture.write(home, STORY);

    await home.run("sync", "--no-embed");

    expect(home.query("SELECT id, agent, folder FROM sessions")).toEqual([
      { id, agent: fixture.agent, folder: home.project },
    ]);
    expect(home.query("SELECT kind, outcome, text FROM turns ORDER BY id").map(Object.values)).toEqual([
      ["prompt", null, "The cart total is wrong. Fix it, and keep amounts in integer cents."],
      ["reply", null, "I will reproduce it first."],
      ["command", "failed", "sh test.sh"],
      ["edit", null, "cart.sh"],
      ["summary", null, "The total added where it should multiply."],
      ["command", "ok", "git commit -am 'Multiply by quantity'"],
      ["commit", null, "Multiply by quantity"],
      ["reply", null, "The total now multiplies price by quantity. Next step: add tests for discounts."],
    ]);
    expect(await home.bytesOnDisk()).not.toContain("earlier injection");
  });

  test("a turn is captured when it ends, and the next session starts with it", async () => {
    await using home = await tempHome();
    const { payload } = fixture.write(home, STORY);
    const fire = (fields: object) =>
      home.run("hook", fixture.agent, { stdin: JSON.stringify({ ...payload, ...fields }) });

    expect(await fire({ hook_event_name: fixture.events.stop })).toBe("");
    expect(home.query("SELECT 1 FROM turns")).toHaveLength(8);
    await fire({ hook_event_name: "SessionEnd" });
    const start = JSON.parse(
      await fire({ hook_event_name: "SessionStart", session_id: "next", source: "startup" }),
    );

    expect(Object.keys(start).sort()).toEqual(["hookSpecificOutput", "systemMessage"]);
    expect(start.hookSpecificOutput.hookEventName).toBe("SessionStart");
    expect(start.hookSpecificOutput.additionalContext).toContain("add tests for discounts");
  });

  test("reading in parts gives what reading whole does, and a position holds no text", async () => {
    await using home = await tempHome();
    const property = fc.asyncProperty(story, fc.integer({ min: 1, max: 2000 }), async (steps, limitBytes) => {
      const written = fixture.write(home, steps);
      const [whole, inParts] = [await readAll(written, Infinity), await readAll(written, limitBytes)];

      expect(inParts.turns).toEqual(whole.turns);
      expect(whole.turns).toHaveLength(steps.filter((step) => !("raw" in step)).length);
      expect(new Set(whole.turns.map((turn) => turn.key)).size).toBe(whole.turns.length);
      expect([whole.badLines, inParts.badLines]).toEqual(
        Array(2).fill(steps.filter((step) => "raw" in step).length),
      );
      expect(inParts.positions.join()).not.toContain("said");
    });
    await fc.assert(property, { seed: SEED, numRuns: 25 });
  });

  test("records with any field of any type give well-formed turns", async () => {
    await using home = await tempHome();
    const written = fixture.write(home, STORY);
    const { records, save } = recordsOf(written);
    const property = fc.asyncProperty(fc.tuple(...records.map(damaged)), async (changed) => {
      save(changed.map((record) => JSON.stringify(record)));
      for (const { key, text, detail = "", atMs } of (await readAll(written, Infinity)).turns)
        expect([typeof key, typeof text, typeof detail, Number.isSafeInteger(atMs)]).toEqual([
          "string",
          "string",
          "string",
          true,
        ]);
    });
    await fc.assert(property, { seed: SEED, numRuns: 40 });
  });

  test("a payload with any field of any type is understood, passed over, or refused by the field's name", async () => {
    const hooks = await (await loadAgent(fixture.agent)).hooks();
    const names = [
      "SessionStart",
      "SessionEnd",
      "PostToolUse",
      "PostToolUseFailure",
      "AfterTool",
      "FileRead",
      "CommandFailed",
    ];
    const tool = { command: "ls", file_path: "a.ts", path: "a.ts" };
    const fields = {
      ...tool,
      session_id: "s",
      cwd: "/shop",
      transcript_path: "/none",
      source: "clear",
      prompt: "Hello",
    };
    const result = {
      tool_use_id: "t",
      tool_input: tool,
      tool_response: { llmContent: "Output: no\nExit Code: 1" },
    };
    const payloads = fc
      .tuple(
        fc.constantFrom(...names, ...Object.values(fixture.events)),
        fc.constantFrom("Bash", "Read", "read_file", "run_shell_command"),
      )
      .chain(([hook_event_name, tool_name]) => damaged({ ...fields, ...result, hook_event_name, tool_name }));
    const outcomes = (await fc.sample(payloads, { seed: SEED, numRuns: 300 })).map((payload) => {
      try {
        const event = hooks.parse(payload);
        if (event)
          expect(() => JSON.parse(hooks.format(event, { context: "c", message: "m" }) || "{}")).not.toThrow();
        return event ? "understood" : "passed over";
      } catch (error) {
        return error.message.replace(/^The hook payload has no \w+\.$/, "refused");
      }
    });
    expect(new Set(outcomes)).toEqual(new Set(["understood", "passed over", "refused"]));
  });
});

test.each(agentNames())(
  "installing %s twice changes nothing, and uninstalling leaves nothing",
  async (agent) => {
    await using home = await tempHome();
    const files = () =>
      readdirSync(home.path, { recursive: true, withFileTypes: true })
        .filter((entry) => !join(entry.parentPath, entry.name).startsWith(home.store))
        .map((entry) => join(entry.parentPath, entry.name))
        .sort()
        .map((path) => [path, Bun.file(path).lastModified]);
    const before = files().map(([path]) => path);

    await home.run("install", agent);
    const installed = files();
    await home.run("install", agent);

    expect(installed.length).toBeGreaterThan(before.length);
    expect(files()).toEqual(installed);
    await home.run("uninstall");
    expect(files().map(([path]) => path)).toEqual(before);
  },
);
