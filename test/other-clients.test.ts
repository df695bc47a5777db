// One job passes from agent to agent, through the real clients.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { shortSessionId } from "../src/base/short-id";
import { CLIENT_TIMEOUT_MS, runClaude } from "./support/clients/claude-code";
import { cannotRun } from "./support/clients/isolated";
import type { Client } from "./support/clients/other-apis";
import { codexHookHashes, GEMINI_SETTINGS, runClient } from "./support/clients/other-clients";
import { type Home, tempHome } from "./support/home";

const ERROR = "Error: cannot find module 'ledger-sdk'";
const NOTES = {
  refunds:
    "# Refunds\n\n## Window\n\nThe refund window for gift vouchers is ninety days, counted in Lisbon time.",
  shipping: "# Shipping\n\n## Weight\n\nThe parcel weight limit for courier pickups is nineteen kilos.",
  invoices:
    "# Invoices\n\n## Numbers\n\nThe invoice number sequence for wholesale buyers restarts every April.",
  cart: "# Cart\n\n## Rounding\n\nIn `cart.js` every amount is rounded half to even.",
  staff: "# Staff\n\n## Rota\n\nThe warehouse rota is kept by the night porter, on paper.",
};
const LEGS: [Client, prompt: string, recalled: string][] = [
  ["codex", "How long is the refund window for gift vouchers?", "counted in Lisbon time"],
  ["gemini", "What is the parcel weight limit for courier pickups?", "is nineteen kilos"],
  ["opencode", "When does the invoice number sequence for wholesale buyers restart?", "restarts every April"],
];

describe.skipIf(["claude", "codex", "gemini", "opencode"].some(cannotRun))("the real clients", () => {
  let home: Home;

  /** How the latest session should appear to the next. */
  function latestSession() {
    const [{ id, agent }] = home.query("SELECT id, agent FROM sessions ORDER BY active_at_ms DESC LIMIT 1");
    return { agent, cited: new RegExp(`Last session ${shortSessionId(id)} \\([^)]*${agent}[^)]*main`) };
  }

  beforeAll(async () => {
    home = await tempHome({ worker: true });
    home.repository();
    home.write("code/shop/cart.js", "export const total = 0;\n");
    home.write("code/shop/test.sh", `echo "${ERROR}"; exit 1\n`);
    for (const [name, text] of Object.entries(NOTES))
      home.write(
        `code/shop/.context/memory/${name}.md`,
        text.replace("\n\n", `\n\nWhat we know of ${name}.\n\n`),
      );
    home.write(".gemini/settings.json", JSON.stringify(GEMINI_SETTINGS));
    for (const folder of [".claude", ".codex", ".config/opencode"]) home.folder(folder);
    const steps = [
      { user: "Make the tests pass." },
      { command: "sh test.sh", output: ERROR, failed: true },
      { command: "npm link ../ledger-sdk" },
      { command: "sh test.sh", output: "ok" },
      { edit: "package.json" },
      { reply: "The tests pass." },
    ];
    // Scripted, as the headless sessions below are, which would otherwise not displace it.
    home.transcript(steps, { scripted: true, at: Date.now() - 3_600_000 });
    await home.run("install");
  }, CLIENT_TIMEOUT_MS);

  afterAll(() => home[Symbol.asyncDispose]());

  test.each(LEGS)(
    "%s starts with the previous agent's session and the map, and gets each trigger and a tool's answer",
    async (client, prompt, recalled) => {
      const previous = latestSession();
      const reply = `Wrote ${client}.md. Next step: proofread it.`;

      const { requests, output, exitCode } = await runClient({
        client,
        home: home.path,
        cwd: home.project,
        prompt,
        moves: [
          { shell: "sh test.sh" },
          { read: "cart.js" },
          { mcp: ["search", { query: "warehouse rota" }] },
          { write: `${client}.md` },
          { text: reply },
        ],
      });

      expect(exitCode, output).toBe(0);
      const firstSeenIn = (text: string) => requests.findIndex((request) => request.includes(text));
      expect(requests[0]).toMatch(previous.cited);
      expect(["staff.md", recalled, "npm link", "half to even", "night porter"].map(firstSeenIn)).toEqual([
        0, 0, 1, 2, 3,
      ]);
      const turns = home.query(
        `SELECT kind, outcome, text FROM turns JOIN sessions ON row_id = session_row_id
         WHERE agent = ? AND text != 'cat cart.js' ORDER BY turns.id`,
        client,
      );
      expect(turns.map(Object.values)).toEqual([
        ["prompt", null, prompt],
        ["command", "failed", "sh test.sh"],
        ["edit", null, `${client}.md`],
        ["reply", null, reply],
      ]);
      expect(
        home.query("SELECT detail FROM turns WHERE detail LIKE '%keepsake%' OR detail LIKE '%porter%'"),
      ).toEqual([]);
    },
    CLIENT_TIMEOUT_MS,
  );

  test(
    "Claude Code takes the job back",
    async () => {
      const previous = latestSession();

      const { seenByModel } = await runClaude({ home: home.path, cwd: home.project, prompts: ["Hello"] });

      expect(previous.agent).toBe("opencode");
      expect(seenByModel[0]).toMatch(previous.cited);
      expect(seenByModel[0]).toContain("Wrote opencode.md");
    },
    CLIENT_TIMEOUT_MS,
  );
});

test.skipIf(cannotRun("codex"))(
  "doctor knows whether Codex trusts our hooks as they are now",
  async () => {
    await using home = await tempHome();
    const own = { hooks: [{ type: "command", command: "say done" }] };
    const hooksFile = home.write(".codex/hooks.json", JSON.stringify({ hooks: { Stop: [own] } }));
    const config = join(home.path, ".codex/config.toml");
    await home.run("install", "codex");
    const hooks = await codexHookHashes(home.path);
    const trust = (ours: boolean) => {
      for (const { key, currentHash } of hooks.filter(({ command }) => command.includes("keepsake") === ours))
        appendFileSync(config, `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`);
    };
    const verdict = async () => /^\w+ +Codex .*/m.exec((await home.exec(["doctor"])).stdout)?.[0];

    trust(false);
    expect(await verdict()).toContain("not trusted");
    trust(true);
    expect(await verdict()).toStartWith("ok");
    appendFileSync(config, "enabled = false\n");
    expect(await verdict()).toContain("turned off");
    home.write(hooksFile, readFileSync(hooksFile, "utf8").replaceAll(".keepsake/bin", "moved/bin"));
    expect(await verdict()).toContain("not trusted");
  },
  CLIENT_TIMEOUT_MS,
);

test.skipIf(cannotRun("gemini"))(
  "a plan that Gemini CLI writes is kept",
  async () => {
    await using home = await tempHome();
    home.write(".gemini/settings.json", JSON.stringify(GEMINI_SETTINGS));
    const content = "# Vouchers\n\n1. Parse the dates first.";

    const { output, exitCode } = await runClient({
      client: "gemini",
      home: home.path,
      cwd: home.project,
      prompt: "Plan the voucher parser",
      args: ["--approval-mode=plan"],
      moves: [{ tool: ["write_file", { file_path: "vouchers.md", content }] }],
    });

    expect(exitCode, output).toBe(0);
    await home.run("sync", "--no-embed");
    expect(home.query("SELECT kind, text FROM turns WHERE kind IN ('plan', 'edit')")).toEqual([
      { kind: "plan", text: content },
    ]);
  },
  CLIENT_TIMEOUT_MS,
);
