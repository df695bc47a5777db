import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";

import { tempHome } from "./support/home";

test("a typo is reported with its file and key, and the command still runs", async () => {
  await using home = await tempHome({ settings: 'resum = "full"' });
  const { code, stderr } = await home.exec(["projects"]);

  expect(code).toBe(0);
  expect(stderr).toContain(
    `${home.store}/keepsake.toml: \`resum\` is not a setting. Did you mean \`resume\`?`,
  );
});

test.each([
  '[privacy]\npaterns = ["ACME-\\\\d+"]',
  '[privcy]\npatterns = ["ACME-\\\\d+"]',
  'patterns = ["ACME-\\\\d+"]',
  '[Privacy]\nPatterns = ["ACME-\\\\d+"]',
  '[privacy]\npatterns = "ACME-\\\\d+"',
  '[privacy]\npatterns = ["ACME-(\\\\d+"]',
  '[privacy\npatterns = ["ACME-\\\\d+"]',
])("a mistake in privacy settings stops recording until it is mended: %j", async (settings) => {
  await using home = await tempHome({ settings });
  await home.finishSession([{ user: "Look at ACME-4711 today" }]);
  const refused = await home.exec(["sync", "--no-embed"]);
  expect(refused.code).toBe(1);
  expect(refused.stderr).toContain("keepsake.toml");
  expect(await home.bytesOnDisk()).not.toContain("4711");

  home.configure('[privacy]\npatterns = ["ACME-\\\\d+"]');
  await home.run("sync", "--no-embed");
  expect(home.query("SELECT text FROM turns")).toEqual([{ text: "Look at [redacted] today" }]);
});

test("a repository's file cannot move the store, cross walls or reach outside itself", async () => {
  await using home = await tempHome();
  home.write(
    "code/shop/keepsake.toml",
    'database = "stolen.db"\n[privacy]\nmodel_sees_all_projects = true\n[notes]\nfolders = ["../../secrets"]',
  );
  const { stderr } = await home.exec(["sync", "--no-embed"]);

  for (const key of ["database", "privacy.model_sees_all_projects", "notes.folders"]) {
    expect(stderr).toContain(`\`${key}\` is ignored`);
  }
  expect(existsSync(join(home.project, "stolen.db"))).toBe(false);
});

test("settings saved on Windows work, and `database` moves the store", async () => {
  await using home = await tempHome();
  home.write(".keepsake/keepsake.toml", '\uFEFFworker = false\r\ndatabase = "~/data/mine.db"\r\n');

  expect((await home.exec(["sync", "--no-embed"])).stderr).not.toContain("keepsake.toml");
  expect(existsSync(join(home.path, "data/mine.db"))).toBe(true);
});

test.each([
  ["a no-break space", '[memorize]\r\ntags = [\r\n  "a",\r\n]\r\nglobal\u00a0= true\r\n', 5],
  ["the fence that it was copied with", "```toml\nworker = false\n```\n", 1],
  ["a value without quotes", "# Mine\n\nresume = hunter2\nworker = false", 3],
])("a file with %s is refused by its line, and is not quoted", async (_, text, line) => {
  await using home = await tempHome();
  home.write(".codex/config.toml", text);
  const installing = await home.exec(["install", "codex", "--dry-run"]);
  home.write("code/shop/trivia.toml", text);
  for (const { stderr } of [installing, await home.exec(["sessions"])]) {
    expect(stderr).toContain(`line ${line} is not valid TOML`);
    expect(stderr).not.toContain("hunter2");
  }
});
