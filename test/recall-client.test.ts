import { expect, test } from "bun:test";

import { CLIENT_TIMEOUT_MS, noClaude, runClaude } from "./support/clients/claude-code";
import { HISTORY, QUESTION, quietHome } from "./support/recall";

test.skipIf(noClaude)(
  "each trigger reaches the model through the real client",
  async () => {
    await using home = await quietHome();
    const error = "error: DATABASE_URL is missing from the environment";
    const file = home.write("code/shop/src/cart.ts", "export const total = 0;\n");
    home.write("code/shop/migrate.sh", `echo '${error}'; exit 1\n`);
    home.write(".claude/settings.json", JSON.stringify({ permissions: { allow: ["Bash(sh migrate.sh)"] } }));
    const failure = { command: "sh migrate.sh", output: error, failed: true };
    const deadEnd = "Memoising the total in cart.ts didn't work, because prices change between renders.";
    home.transcript(HISTORY, { at: "2020-03-09" });
    home.transcript(
      [
        { user: "Speed up the cart." },
        failure,
        { command: "cp .env.example .env" },
        { command: "sh migrate.sh" },
        { edit: "src/cart.ts" },
        { reply: deadEnd },
      ],
      { at: "2020-03-10" },
    );
    home.transcript(
      [{ user: "Translate the checkout page into Welsh." }, { edit: "cy.json" }, { reply: "Half is done." }],
      { at: "2020-03-11" },
    );
    await home.run("install");
    await home.run("memorize", "Packages", "Install packages with pnpm.", "--pin");

    const { seenByModel } = await runClaude({
      home: home.path,
      cwd: home.project,
      env: { KEEPSAKE_WORKER: "off" },
      prompts: ["carry on", QUESTION],
      replies: [
        { tools: [{ name: "Read", input: { file_path: file } }] },
        { tools: [{ name: "Bash", input: { command: "sh migrate.sh" } }] },
        { text: "The migration failed." },
        { text: "Yes." },
      ],
    });
    const firstSeenIn = (text: string) => seenByModel.findIndex((request) => request.includes(text));
    expect({
      pinned: firstSeenIn("Install packages with pnpm."),
      brief: firstSeenIn("## Goal"),
      file: firstSeenIn("prices change between renders"),
      error: firstSeenIn("cp .env.example .env"),
      prompt: firstSeenIn("raw request body"),
    }).toEqual({ pinned: 0, brief: 0, file: 1, error: 2, prompt: 3 });
  },
  CLIENT_TIMEOUT_MS,
);
