import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";

import { tempHome } from "./support/home";

const part = (output, heading) => output.split(/\n(?=\S)/).find((block) => block.startsWith(heading));
const job = (subject) => [
  { user: subject },
  { edit: "src/a.ts" },
  { reply: "That is done, and the tests pass." },
];

test("with no history, the demo shows every feature on a sample and leaves nothing behind", async () => {
  await using home = await tempHome();
  const env = { TMPDIR: home.folder("tmp") };
  const before = readdirSync(home.path, { recursive: true });

  const output = await home.run("demo", { env });

  expect(output).toStartWith("This is a sample");
  expect(part(output, "A new session")).toContain("OFFSET");
  expect(part(output, "Search")).toContain("charged twice");
  expect(part(output, 'At the prompt "The thumbnail')).toContain("outside the heap");
  expect(part(output, 'At the prompt "commit')).toContain("Nothing is added");
  expect(part(output, "Notes")).toContain("releasing.md");
  expect(part(output, "Memories")).toContain("integer cents");
  expect(readdirSync(home.path, { recursive: true })).toEqual(before);
  expect(home.workers()).toEqual([]);
});

test("the demo takes the most recent project that the user has not excluded", async () => {
  await using home = await tempHome({ settings: 'privacy.exclude = ["~/code/client"]' });
  home.transcript(job("Add a dark theme to the checkout page"));
  await Bun.sleep(20);
  home.transcript(job("Draft the confidential merger memo"), { cwd: home.folder("code/client") });

  const output = await home.run("demo", "night", "mode");

  expect(output).toStartWith("This is shop");
  expect(part(output, 'Search goes by meaning: "night mode"')).toContain("dark theme");
  expect(output).not.toContain("merger");
  expect(readdirSync(home.store)).toEqual(["keepsake.toml"]);
});
