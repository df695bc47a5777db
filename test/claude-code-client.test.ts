import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { CLIENT_TIMEOUT_MS, noClaude, runClaude } from "./support/clients/claude-code";
import { tempHome } from "./support/home";

async function connectedHome() {
  const home = await tempHome();
  home.repository();
  home.write(
    ".claude/settings.json",
    JSON.stringify({ permissions: { defaultMode: "default", allow: ["Bash(sh test.sh)", "Write"] } }),
  );
  home.write("code/shop/test.sh", "echo 'FAIL total: expected 750, got 253'; exit 1\n");
  await home.run("install");
  return { home, where: { home: home.path, cwd: home.project } };
}

test.skipIf(noClaude)(
  "an interactive session is captured as it runs, the next starts with its card, and compaction restores the goal",
  async () => {
    const { home, where } = await connectedHome();
    await using _ = home;

    // Killed, so that only the Stop hook has seen the last reply.
    await runClaude({
      ...where,
      tty: true,
      killed: true,
      env: { KEEPSAKE_WORKER: "off" },
      prompts: ["The cart total is wrong. Fix it, and keep amounts in integer cents."],
      replies: [
        { tools: [{ name: "Bash", input: { command: "sh test.sh" } }] },
        {
          tools: [
            {
              name: "Write",
              input: { file_path: join(home.project, "cart.sh"), content: "total() { :; }\n" },
            },
          ],
        },
        { text: "The total now multiplies price by quantity. Next step: add tests for discounts." },
      ],
    });
    expect(home.query("SELECT kind, text FROM turns ORDER BY id")).toEqual([
      { kind: "prompt", text: "The cart total is wrong. Fix it, and keep amounts in integer cents." },
      { kind: "command", text: "sh test.sh" },
      { kind: "edit", text: "cart.sh" },
      {
        kind: "reply",
        text: "The total now multiplies price by quantity. Next step: add tests for discounts.",
      },
    ]);

    const { seenByModel } = await runClaude({
      ...where,
      prompts: ["Translate the checkout page into Welsh. Never touch the legal footer.", "/compact", "Go on"],
      replies: [
        { when: "<summary>", text: "<summary>Some work was done.</summary>" },
        { text: "I translated the heading." },
      ],
    });
    expect(seenByModel[0]).toContain("The cart total is wrong");
    expect(seenByModel[0]).toContain("add tests for discounts");
    const restored = seenByModel.at(-1).split("SessionStart hook additional context").at(-1);
    expect(seenByModel.at(-1)).toContain("Some work was done.");
    expect(restored).toContain("This session");
    expect(restored).toContain("Never touch the legal footer");
    expect(home.query("SELECT * FROM turns WHERE text LIKE '%Last session%'")).toEqual([]);
  },
  CLIENT_TIMEOUT_MS,
);

test.skipIf(noClaude)(
  "the commands work, their arguments stay text, and tools that only read need no permission",
  async () => {
    const { home, where } = await connectedHome();
    await using _ = home;
    await home.finishSession([
      { user: "Why does the ledger drift by a cent? Please fix it." },
      { edit: "ledger.ts" },
      { reply: "The total was rounded twice. It is now rounded once." },
    ]);

    const { seenByModel } = await runClaude({
      ...where,
      prompts: [
        "/keepsake:show",
        "/keepsake:save",
        "/keepsake:log",
        "/keepsake:resume !`touch a` $(touch b)",
        "Look it up",
      ],
      replies: [
        { when: "Look it up", tools: [{ name: "mcp__keepsake__search", input: { query: "ledger" } }] },
      ],
    });

    expect(seenByModel[0].split("Show the user this brief")[1]).toMatch(/<keepsake-data>.*ledger\.ts/s);
    expect(readFileSync(join(home.project, ".keepsake/context.md"), "utf8")).toContain("ledger drift");
    expect(seenByModel[2].split("Show the user this history")[1]).toMatch(/<keepsake-data>.*ledger drift/s);
    expect(seenByModel[3]).toContain("$(touch b)");
    expect(["a", "b"].filter((name) => existsSync(join(home.project, name)))).toEqual([]);
    expect(seenByModel.at(-1).split("mcp__keepsake__search").at(-1)).toContain("ledger drift");
  },
  CLIENT_TIMEOUT_MS,
);
