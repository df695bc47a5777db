import { afterAll, expect, test } from "bun:test";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

import * as fc from "fast-check";

import { transcripts } from "../src/agents/claude-code/transcripts";
import { LIMITS } from "../src/base/limits";

const root = mkdtempSync(join(tmpdir(), "keepsake-transcripts-"));
afterAll(() => rmSync(root, { recursive: true }));

const timestamp = "2026-03-09T10:00:00.000Z";
const stamped = (type, body, extra = {}) => ({
  type,
  ...body,
  uuid: crypto.randomUUID(),
  timestamp,
  ...extra,
  cwd: "/shop",
  gitBranch: "main",
});
const user = (content, extra = {}) => stamped("user", { message: { role: "user", content } }, extra);
const assistant = (block, model = "claude") => stamped("assistant", { message: { model, content: [block] } });
const reply = (text) => assistant({ type: "text", text });
const call = (id, name, input) => assistant({ type: "tool_use", id, name, input });
const result = (id, content, { failed = false, data = {} } = {}) =>
  user([{ tool_use_id: id, type: "tool_result", content, is_error: failed }], { toolUseResult: data });
const tool = (name, input, content = "", options = {}) => [
  call("t", name, input),
  result("t", content, options),
];
const queue = (operation, content?) => ({ type: "queue-operation", operation, timestamp, content });
const queued = (prompt) => stamped("attachment", { attachment: { type: "queued_command", prompt } });
const refusal = (words) =>
  `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${words}`;
const jsonl = (records) =>
  records.map((record) => `${typeof record === "string" ? record : JSON.stringify(record)}\n`).join("");

function file(content, path = join(root, "session.jsonl")) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return { sessionId: "session", path, stamp: "", modifiedAtMs: 1, sizeBytes: 0 };
}
const read = (transcript, position?) => transcripts.read(transcript, position, Infinity);
const shown = ({ turns }) =>
  turns.map(({ kind, text, detail, outcome }) => [kind, text, detail, outcome].filter(Boolean).join("|"));

const LONG = "x".repeat(5000);
const CASES: [string, unknown[], string[]][] = [
  ["a prompt of an old client", [user("Fix the cart")], ["prompt|Fix the cart"]],
  [
    "a prompt beside an editor's note",
    [
      user([
        { type: "text", text: "<ide_selection>a.ts</ide_selection>" },
        { type: "text", text: "Why?" },
      ]),
    ],
    ["prompt|Why?"],
  ],
  [
    "a prompt that speaks of a tag",
    [user("What is a <system-reminder> for?")],
    ["prompt|What is a <system-reminder> for?"],
  ],
  ["a paste", [user('See\n<pasted_content id="1">\nlog\n</pasted_content>')], ["prompt|See\n\nlog"]],
  ["a skill's body", [user("Base directory", { isMeta: true })], []],
  ["a reminder", [user("<system-reminder>\nRemember\n</system-reminder>")], []],
  ["another agent's message", [user("Hello", { origin: { kind: "peer" } })], []],
  ["a hook's refusal", [user("Operation stopped by hook: Another session is active")], []],
  ["a subagent's record", [user("Search the code", { isSidechain: true })], []],
  ["a request blob", [{ type: "api-request-blob", message: { role: "user", content: LONG } }], []],
  [
    "injected context",
    [stamped("attachment", { attachment: { type: "hook_additional_context", content: ["card"] } })],
    [],
  ],
  ["an API error", [assistant({ type: "text", text: "Overloaded" }, "<synthetic>")], []],
  [
    "a command of the client",
    [
      user("<command-name>/model</command-name><command-args>opus</command-args>"),
      user("<local-command-stdout>Set</local-command-stdout>"),
    ],
    [],
  ],
  [
    "a command of the user",
    [
      user(
        "<command-message>review</command-message><command-name>/review</command-name><command-args>42</command-args>",
      ),
    ],
    ["prompt|/review 42"],
  ],
  [
    "our slash command",
    [
      user(
        "<command-message>s</command-message><command-name>/keepsake:search</command-name><command-args>cart</command-args>",
      ),
    ],
    [],
  ],
  ["our tool", tool("mcp__keepsake__search", { query: "cart" }, "a hit"), []],
  ["our program", tool("Bash", { command: 'cd app && "/opt/my bin/keepsake" search cart' }, "a hit"), []],
  ["our program behind a wrapper", tool("Bash", { command: "timeout 5 keepsake search cart" }, "a hit"), []],
  ["our saved file", tool("Bash", { command: "cat .keepsake/context.md" }, "a brief"), []],
  [
    "a folder of our name",
    tool("Bash", { command: "cd keepsake && ls" }, "src"),
    ["command|cd keepsake && ls|src|ok"],
  ],
  [
    "a ! command",
    [user("<bash-input>ls</bash-input>"), user("<bash-stdout>src</bash-stdout><bash-stderr></bash-stderr>")],
    ["command|ls|src"],
  ],
  [
    "a failed command",
    tool("Bash", { command: "make" }, "Exit code 2\nno rule", { failed: true }),
    ["command|make|Exit code 2\nno rule|failed"],
  ],
  [
    "a refused command",
    tool("Bash", { command: "npm i" }, refusal("use pnpm"), { failed: true }),
    ["command|npm i|refused", "prompt|use pnpm|Allow Bash?"],
  ],
  [
    "a refused read",
    tool("Read", {}, refusal("not that file"), { failed: true, data: LONG }),
    ["prompt|not that file|Allow this tool?"],
  ],
  ["a long read", tool("Read", {}, LONG), []],
  [
    "a commit",
    tool("Bash", { command: "git commit -am x" }, "[main (root-commit) abc1234] Add cart"),
    ["command|git commit -am x|[main (root-commit) abc1234] Add cart|ok", "commit|Add cart|abc1234"],
  ],
  [
    "a quiet commit",
    tool("Bash", { command: "git commit -qm 'Add cart'" }),
    ["command|git commit -qm 'Add cart'|ok", "commit|Add cart"],
  ],
  [
    "an edit of a large file",
    tool("Edit", { file_path: "/shop/a.ts" }, "Updated", { data: { originalFile: LONG } }),
    ["edit|/shop/a.ts"],
  ],
  ["a failed edit", tool("Edit", { file_path: "/shop/a.ts" }, "Not found", { failed: true }), []],
  [
    "parallel calls",
    [
      call("a", "Bash", { command: "one" }),
      call("b", "Bash", { command: "two" }),
      result("b", "2"),
      result("a", "1"),
    ],
    ["command|two|2|ok", "command|one|1|ok"],
  ],
  ["a plan", tool("ExitPlanMode", { plan: "# Cart" }, "Approved"), ["plan|# Cart|ok"]],
  [
    "a plan carried over",
    [
      user(
        "Implement the following plan:\n\n# Cart\n\nIf you need specific details from before exiting plan mode, read x",
      ),
    ],
    ["plan|# Cart|ok"],
  ],
  [
    "an answer",
    tool("AskUserQuestion", {}, "Answered", { data: { questions: LONG, answers: { "Which?": "Redis" } } }),
    ["prompt|Redis|Which?"],
  ],
  [
    "a summary",
    [
      user("This session is being continued from a previous conversation.\nSummary: cart", {
        isCompactSummary: true,
      }),
    ],
    ["summary|Summary: cart"],
  ],
  ["an interruption", [user("[Request interrupted by user]")], ["interrupt"]],
  [
    "a subagent's result",
    tool("Task", { description: "Find it" }, "In a.ts\nagentId: a1 (for resuming)"),
    ["report|In a.ts|Find it"],
  ],
  [
    "a background result",
    [
      ...tool("Agent", {}, "Async agent launched"),
      user("<task-notification><summary>Find it</summary><result>In a.ts</result></task-notification>", {
        origin: { kind: "task-notification" },
      }),
    ],
    ["report|In a.ts|Find it"],
  ],
  [
    "a task",
    [
      ...tool("TaskCreate", { subject: "Test" }, "Task #1 created"),
      ...tool("TaskUpdate", { taskId: "1", status: "completed" }),
    ],
    ["task|Test|1|open", "task|1|ok"],
  ],
  [
    "a task list",
    tool("TodoWrite", {
      todos: [
        { content: "A", status: "completed" },
        { content: "B", status: "pending" },
      ],
    }),
    ["tasks|[x] A\n[ ] B"],
  ],
  [
    "a mid-turn prompt",
    [queue("enqueue", "Use cents"), queue("remove"), queued("Use cents"), reply("Yes")],
    ["prompt|Use cents", "reply|Yes"],
  ],
  [
    "a mid-turn prompt that only the queue holds",
    [queue("enqueue", "Use cents"), queue("remove"), reply("Yes")],
    ["prompt|Use cents", "reply|Yes"],
  ],
  [
    "a prompt that waited for its turn",
    [queue("enqueue", "Next"), queue("dequeue"), user("Next"), reply("Yes")],
    ["prompt|Next", "reply|Yes"],
  ],
];

test.each(CASES)("%s is read as what it is", (_name, records, expected) => {
  const part = read(file(jsonl([{ type: "mode" }, ...records])));
  expect(shown(part)).toEqual(expected);
  expect(part.badLines).toBe(0);
});

test("reading a growing transcript in parts equals reading it whole", () => {
  const records = fc.array(
    fc.constantFrom<unknown>(...CASES.flatMap(([, some]) => some), "{broken", "", "[1]"),
    { maxLength: 40 },
  );
  fc.assert(
    fc.property(
      records,
      fc.array(fc.nat(3000)),
      fc.integer({ min: 1, max: 4000 }),
      (chosen, growths, limitBytes) => {
        const bytes = Buffer.from(jsonl(chosen));
        const whole = read(file(bytes));
        const transcript = file("");
        const parts = { turns: [] as unknown[], badLines: 0 };
        let position: string | undefined;
        let writtenBytes = 0;
        for (const growth of [...growths, bytes.length]) {
          appendFileSync(transcript.path, bytes.subarray(writtenBytes, (writtenBytes += growth)));
          for (let finished = false; !finished;) {
            const part = transcripts.read(transcript, position, limitBytes);
            parts.turns.push(...part.turns);
            parts.badLines += part.badLines;
            ({ position, finished } = part);
          }
        }
        expect(parts).toEqual({ turns: whole.turns, badLines: whole.badLines });
        expect(position).toMatch(/^[\d,]+$/);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test("a field of any other type is survived, and what follows is kept", () => {
  const sources = fc.constantFrom(...CASES.map(([, records]) => records));
  fc.assert(
    fc.property(
      sources,
      fc.nat(30),
      fc.jsonValue({ maxDepth: 2 }),
      fc.uint8Array(),
      (records, target, value, noise) => {
        let field = 0;
        const damaged = records.map((record) =>
          JSON.stringify(record, (_key, own) => (field++ === target ? value : own)),
        );
        const part = read(
          file(
            Buffer.concat([Buffer.from(jsonl(damaged)), noise, Buffer.from(`\n${jsonl([user("Last")])}`)]),
          ),
        );
        expect(shown(part).at(-1)).toBe("prompt|Last");
        for (const turn of part.turns)
          expect([typeof turn.text, Number.isInteger(turn.atMs)]).toEqual(["string", true]);
      },
    ),
    { seed: 1, numRuns: 1500 },
  );
});

test("a byte order mark, CRLF and a missing last line end change nothing", () => {
  const text = jsonl([user("One"), reply("Two")]);
  expect(read(file(`\ufeff${text.replaceAll("\n", "\r\n").trim()}`))).toMatchObject({
    turns: read(file(text)).turns,
    badLines: 0,
  });
});

test("a call that a killed client left open is let go at the next prompt", () => {
  const text = jsonl([call("a", "Bash", { command: "sleep 9" }), user("Again")]);
  expect(read(file(text)).position).toBe(`${text.length},0`);
});

test("a transcript that shrank is read again", () => {
  const { position } = read(file(jsonl([user("One"), reply(LONG)])));
  expect(shown(read(file(jsonl([user("New")])), position))).toEqual(["prompt|New"]);
});

test("a line past the limit is counted once, and what follows is kept", () => {
  const transcript = file(jsonl([user("Before")]));
  truncateSync(transcript.path, LIMITS.transcriptLineBytes + 100_000);
  const first = read(transcript);
  appendFileSync(transcript.path, `end\n${jsonl([user("After")])}`);
  const second = read(transcript, first.position);
  expect([shown(first), first.badLines, shown(second), second.badLines]).toEqual([
    ["prompt|Before"],
    1,
    ["prompt|After"],
    0,
  ]);
});

test("the user's title outlasts the client's, and a script's session is known", () => {
  const transcript = file(
    jsonl([user("Go", { entrypoint: "sdk-cli" }), { type: "custom-title", customTitle: "Mine" }]),
  );
  const first = read(transcript);
  appendFileSync(transcript.path, jsonl([{ type: "ai-title", aiTitle: "Theirs" }]));
  expect(first).toMatchObject({ cwd: "/shop", scripted: true });
  expect(read(transcript, first.position).title).toBe("Mine");
});

test("subagents' files and empty files are no sessions, and a moved session is found once", () => {
  const at = (path) => join(root, "config/projects", path);
  for (const path of ["a/one.jsonl", "a/agent-1.jsonl", "a/one/subagents/agent-2.jsonl", "stray.txt"])
    file("{}\n", at(path));
  file("", at("a/empty.jsonl"));
  file("{}\n{}\n", at("b/one.jsonl"));
  expect(transcripts.find(join(root, "config")).map(({ path }) => path)).toEqual([at("b/one.jsonl")]);
});
