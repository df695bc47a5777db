// What is particular to Codex, Gemini CLI and OpenCode.
import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { appendFileSync, chmodSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { hooks as codexHooks } from "../src/agents/codex/hooks";
import { setup as codexSetup } from "../src/agents/codex/setup";
import { hooks as geminiHooks } from "../src/agents/gemini/hooks";
import { setup as openCodeSetup } from "../src/agents/opencode/setup";
import { quoteProgram } from "../src/agents/shell-hooks";
import { shortSessionId } from "../src/base/short-id";
import { isOurHook } from "../src/ops/setup/hook-command";
import {
  call,
  codex,
  codexFixture,
  codexWithoutItems,
  event,
  item,
  raw,
  response,
} from "./support/agents/codex";
import { jsonLines } from "./support/agents/fixture";
import { gemini } from "./support/agents/gemini";
import { opencode, tool } from "./support/agents/opencode";
import { type Home, tempHome } from "./support/home";

/** One line for each stored turn. */
async function synced(home: Home) {
  await home.run("sync", "--no-embed");
  return home
    .query("SELECT kind, outcome, iif(rewound, 'rewound', NULL), text, detail FROM turns ORDER BY id")
    .map((turn) => Object.values(turn).filter(Boolean).join(" | "));
}

test("a program's path stays one word of text in a hook's command", async () => {
  await using home = await tempHome();
  const program = home.write(`it's "a" $HOME \`b\` $(c); d/keepsake`, '#!/bin/sh\necho "ran $1"');
  chmodSync(program, 0o700);
  const command = `${quoteProgram(program)} hook codex`;

  expect(Bun.spawnSync(["sh", "-c", command]).stdout.toString()).toBe("ran hook\n");
  expect(command).not.toContain("$HOME");
  expect(isOurHook({ command })).toBe(true);
  expect(quoteProgram("C:\\Ann O'Neil\\keepsake.exe", "win32")).toBe("& 'C:\\Ann O''Neil\\keepsake.exe'");
});

test.each([
  ["01a2d769-3f5a-7c41-b145-3597f92d8ad8", "01a2d769-4d53-7a93-80aa-54d8436ec2b0"],
  ["ses_d28918e3affe6A0ZPp7EsVE2cw", "ses_d28919bdcffe9Kn4M32y2LpzZd"],
])("sessions begun seconds apart are cited differently: %s", (first, second) => {
  expect(shortSessionId(first)).not.toBe(shortSessionId(second));
});

test("a turn with no recorded branch gets the one that git was on at the time", async () => {
  await using home = await tempHome();
  home.repository();
  const atS = Date.UTC(2026, 2, 9) / 1000;
  const entry = (time: number, what: string) =>
    `${"0".repeat(40)} ${"1".repeat(40)} T <t@example.com> ${time} +0100\t${what}\n`;
  home.write(
    "code/shop/.git/logs/HEAD",
    entry(atS + 1, "commit: Start") + entry(atS + 2, "checkout: moving from fix-cart to main"),
  );
  gemini.write(home, [{ user: "Before git's log" }, { user: "On the branch" }, { user: "Back" }], {
    atMs: atS * 1000,
  });

  await synced(home);

  expect(home.query("SELECT branch FROM turns ORDER BY id").map(({ branch }) => branch)).toEqual([
    null,
    "fix-cart",
    "main",
  ]);
});

describe("Codex", () => {
  test("its hook definitions never change, because a change would revoke the user's trust", () => {
    const definitions = codexSetup
      .edits("/codex", "/bin/keepsake")
      .flatMap((edit) => (edit.kind === "json-item" ? [[edit.at[1], edit.value]] : []));
    const handler = (timeout: number, entry = "") => ({
      hooks: [{ type: "command", command: `/bin/keepsake hook codex${entry}`, timeout }],
    });
    expect(definitions).toEqual([
      ["SessionStart", handler(10)],
      ["SessionStart", handler(10, " map")],
      ["UserPromptSubmit", handler(5)],
      ["PostToolUse", { matcher: "Bash", ...handler(5) }],
      ["Stop", handler(10)],
      ["Interrupt", handler(3)],
      ["SessionEnd", handler(3)],
    ]);
  });

  test("its cap on context counts bytes", () => {
    expect([codexHooks.fits("a".repeat(10_000)), codexHooks.fits("記".repeat(3400))]).toEqual([true, false]);
  });

  test("a transcript that is archived and compressed is read, and stored once", async () => {
    await using home = await tempHome();
    const { path } = codexWithoutItems.write(home, [{ user: "Fix the total" }]);
    await synced(home);
    appendFileSync(path, `${JSON.stringify(event("agent_message", { message: "Fixed" }))}\n`);
    home.write(`.codex/archived_sessions/${basename(path)}.zst`, Bun.zstdCompressSync(readFileSync(path)));
    rmSync(path);

    expect(await synced(home)).toEqual(["prompt | Fix the total", "reply | Fixed"]);
  });

  test.each([false, true])(
    "a rewind into a new file keeps what came before (read before it: %p)",
    async (wasRead) => {
      await using home = await tempHome();
      const prompt = (ordinal: number, text: string) => ({
        ordinal,
        ...item("UserMessage", { content: [{ text }] }),
      });
      const { path } = codex.write(home, raw(prompt(1, "Fix the total"), prompt(2, "Use floats")));
      if (wasRead) await synced(home);
      const header = { type: "session_meta", payload: { history_base: { end_ordinal_exclusive: 2 } } };
      const records = [header, event("task_started", { turn_id: "t3" }), prompt(4, "Use cents")];
      home.write(path.replace(".jsonl", `_${Bun.randomUUIDv7()}.jsonl`), jsonLines(records));

      expect(await synced(home)).toEqual([
        "prompt | Fix the total",
        "prompt | rewound | Use floats",
        "prompt | Use cents",
      ]);
    },
  );

  test("a subagent's file is no session, and its result is its parent's report", async () => {
    await using home = await tempHome();
    codexFixture({ thread_source: "subagent" }).write(home, [{ user: "Look at the cart" }]);
    const text = "Message Type: FINAL_ANSWER\nSender: /root/look\nPayload:\nIt subtracts.";
    codex.write(home, raw(response("agent_message", { author: "/root/look", content: [{ text }] })));

    expect(await synced(home)).toEqual(["report | It subtracts. | /root/look"]);
  });

  test("what a fork copied is stored once, with the time at which it was said", async () => {
    await using home = await tempHome();
    const copied = raw(
      event("task_started", { turn_id: "t1", started_at: 1_700_000_000 }),
      event("user_message", { message: "Fix the total" }),
    );
    codexWithoutItems.write(home, copied);
    codexWithoutItems.write(home, copied);

    expect(await synced(home)).toEqual(["prompt | Fix the total"]);
    expect(home.query("SELECT at_ms / 1000 AS atS FROM turns")).toEqual([{ atS: 1_700_000_000 }]);
  });

  test("slow commands, scripts, plans, answers, reviews and rollbacks are understood", async () => {
    await using home = await tempHome();
    const script = (call_id: string, input: string, text: string) => [
      response("custom_tool_call", { name: "exec", call_id, input }),
      response("custom_tool_call_output", {
        call_id,
        output: [{ text: "Script completed\nOutput:\n" }, { text }],
      }),
    ];
    codexWithoutItems.write(home, [
      ...raw(event("entered_review_mode", { user_facing_hint: "main" }), event("exited_review_mode")),
      { user: "# Context from my IDE setup:\n## Open tabs: a.ts\n## My request for Codex:\nFix the total" },
      ...raw(
        ...call(
          "exec_command",
          { cmd: "make test" },
          "Process running with session ID 7\nOutput:\nbuilding\n",
        ),
        ...call("write_stdin", { session_id: 7 }, "Process exited with code 2\nOutput:\nFAIL"),
        ...script("s1", 'text(await tools.exec_command({cmd:"echo \\"a\\""}))', "a"),
        ...script(
          "s2",
          'await tools.exec_command({cmd:"ls"}); text(await tools.mcp__keepsake__search({}))',
          "a hit",
        ),
        ...call(
          "update_plan",
          { plan: [{ step: "Reproduce", status: "completed" }, { step: "Fix" }] },
          "Plan updated",
        ),
        ...call(
          "request_user_input",
          { questions: [{ id: "q", question: "Round?" }] },
          '{"answers":{"q":{"answers":["Down"]}}}',
        ),
        event("entered_review_mode", { user_facing_hint: "current changes" }),
        event("user_message", {
          message: "Review the current code changes and provide prioritized findings.",
        }),
        event("exited_review_mode"),
      ),
      { user: "Use floats" },
      ...raw(event("turn_aborted", { reason: "interrupted" }), event("thread_rolled_back", { num_turns: 1 })),
      { user: "Use cents" },
    ]);

    expect(await synced(home)).toEqual([
      "prompt | /review main",
      "prompt | Fix the total",
      "command | failed | make test | building\nFAIL",
      'command | echo "a" | a',
      "command | ls",
      "tasks | [x] Reproduce\n[ ] Fix",
      "prompt | Down | Round?",
      "prompt | rewound | Use floats",
      "interrupt | rewound",
      "prompt | Use cents",
    ]);
  });

  test.each([
    [
      { status: "failed", aggregated_output: "FAIL" },
      { kind: "command-failed", command: "run", output: "FAIL" },
    ],
    [
      { cwd: "file:///my%20shop", parsed_cmd: [{ type: "read", path: "a.ts" }] },
      { kind: "file-read", path: "/my shop/a.ts" },
    ],
  ])("a tool hook learns from the transcript what the command did: %j", async (run, expected) => {
    await using home = await tempHome();
    const { payload } = codex.write(home, raw(item("CommandExecution", { id: "c1", ...run })));
    const use = {
      hook_event_name: "PostToolUse",
      tool_name: "Bash",
      tool_use_id: "c1",
      tool_input: { command: "run" },
    };

    expect(codexHooks.parse({ ...payload, ...use })).toMatchObject(expected);
  });
});

describe("Gemini CLI", () => {
  test("attached files, the client's own prompts and rewinds are understood", async () => {
    await using home = await tempHome();
    const prompt = (id: string, text: string) => ({ id, type: "user", content: [{ text }] });
    gemini.write(home, [
      { user: "Read @a.ts\n--- Content from referenced files ---\nconst a = 1;" },
      { reply: "[The previous response was interrupted before it completed.]" },
      { user: "Please continue." },
      ...raw(prompt("p2", "Use floats"), { $rewindTo: "p2" }, prompt("p3", "Use cents")),
    ]);

    expect(await synced(home)).toEqual([
      "prompt | Read @a.ts",
      "prompt | rewound | Use floats",
      "prompt | Use cents",
    ]);
  });

  test("a resumed session is found although the payload names another file", async () => {
    await using home = await tempHome();
    const { id, path, payload } = gemini.write(home, [{ user: "Fix the total" }]);
    const transcript_path = home.write(
      join(dirname(path), `session-later-${id.slice(0, 8)}.jsonl`),
      `{"sessionId":"${id}"}\n`,
    );

    await home.run("hook", "gemini", {
      stdin: JSON.stringify({ ...payload, transcript_path, hook_event_name: "AfterAgent" }),
    });

    expect(home.query("SELECT text FROM turns")).toEqual([{ text: "Fix the total" }]);
  });

  test("compression is noticed at the next prompt only", async () => {
    await using home = await tempHome();
    const compacted = (steps) =>
      geminiHooks.parse({
        ...gemini.write(home, steps).payload,
        hook_event_name: "BeforeAgent",
        prompt: "Go",
      }).compacted;
    const [user, summary] = [{ user: "Fix it" }, { summary: "Half done" }];

    expect([[user], [user, summary], [user, summary, user]].map(compacted)).toEqual([false, true, false]);
  });
});

describe("OpenCode", () => {
  test("reading leaves its folder as it was", async () => {
    await using home = await tempHome();
    const { path } = opencode.write(home, [{ user: "Fix the total" }]);
    const state = () => [readdirSync(dirname(path)), Bun.hash(readFileSync(path))];
    const before = state();

    expect(await synced(home)).toEqual(["prompt | Fix the total"]);
    expect(state()).toEqual(before);
  });

  test("a message is read once it is finished, a fork is stored once, and a subagent is no session", async () => {
    await using home = await tempHome();
    const report = tool("task", { description: "Look" }, "<task_result>\nIt subtracts.\n</task_result>");
    const steps = [{ user: "Fix the total" }, ...raw(report)];
    const { path } = opencode.write(home, steps, { id: "ses_main", atMs: 5000 });
    opencode.write(home, steps.slice(0, 1), { id: "ses_fork", atMs: 5000 });
    opencode.write(home, [{ user: "Look at the cart" }], { id: "ses_child" });
    using db = new Database(path);
    db.run("UPDATE session SET parent_id = 'ses_main' WHERE id = 'ses_child'");
    db.run(
      `UPDATE message SET data = '{"role":"assistant"}', time_updated = 5500 WHERE id = 'msg_ses_main_1'`,
    );
    expect(await synced(home)).toEqual(["prompt | Fix the total"]);

    opencode.write(home, steps, { id: "ses_main", atMs: 5000 });

    expect(await synced(home)).toEqual(["prompt | Fix the total", "report | It subtracts. | Look"]);
  });

  test("a damaged database is named, and the other agents are still read", async () => {
    await using home = await tempHome();
    home.write(".local/share/opencode/opencode.db", "not a database ".repeat(100));
    codex.write(home, [{ user: "Fix the total" }]);

    await home.exec(["sync", "--no-embed"]);

    expect(home.query("SELECT text FROM turns")).toEqual([{ text: "Fix the total" }]);
    expect(await Bun.file(join(home.store, "keepsake.log")).text()).toContain("OpenCode's database");
  });

  test("the user's own npm settings are left alone", async () => {
    await using home = await tempHome();
    home.write("opencode/.npmrc", "fund=false\n");

    expect(
      openCodeSetup.edits(join(home.path, "opencode"), "/bin/keepsake").map(({ file }) => basename(file)),
    ).toEqual(["keepsake.js"]);
  });

  test.each([
    ["is gone", undefined],
    ["fails", "exit 1"],
    ["prints nonsense", "echo '{no'"],
  ])("the plugin leaves a turn as it was when the binary %s", async (_what, script) => {
    await using home = await tempHome();
    const binary = join(home.path, `it's "here"`);
    if (script) chmodSync(home.write(binary, `#!/bin/sh\n${script}`), 0o700);
    const [{ file, content }] = openCodeSetup.edits(home.path, binary);
    const plugin = await (await import(home.write(file, content))).Keepsake({ directory: home.project });
    const parts = [{ id: "prt_1", type: "text", text: "x".repeat(200_000) }];
    const result = { output: "FAIL", metadata: { exit: 1 } };

    await plugin["chat.message"]({ sessionID: "s" }, { message: { id: "m" }, parts });
    await plugin["tool.execute.after"]({ tool: "bash", sessionID: "s", args: {} }, result);
    for (const handler of Object.values<any>(plugin)) await handler(null, null);

    expect([parts.length, result.output]).toEqual([1, "FAIL"]);
  });
});
