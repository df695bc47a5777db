import { expect, test } from "bun:test";

import { tempHome } from "./support/home";

test.each([
  [["serch", "x"], "Did you mean `search`?"],
  [["search", "x", "--limt", "3"], "Did you mean `--limit`?"],
  [["projects", "exclud"], "Did you mean `exclude`?"],
  [["search", "x", "--limit"], "--limit needs a value"],
  [["search", "x", "--limit", "many"], "limit"],
  [["www", "--port", "99999"], "from 0 to 65535"],
  [["search"], "needs QUERY"],
  [["pause", "now"], "too many"],
  [["search", "x", "--since", "01/02/2026"], "2026-03-09"],
])("%j fails with exit 1 and says what to do", async (args, advice) => {
  await using home = await tempHome();
  const { code, stdout, stderr } = await home.exec(args);

  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toContain(advice);
  expect(stderr).not.toContain("    at ");
});

test("every command in the overview has help of its own", async () => {
  await using home = await tempHome();
  const names = [...(await home.run("--help")).matchAll(/^ {2}([a-z-]+) /gm)].map((line) => line[1]);

  expect(names).toContain("search");
  for (const name of names) expect(await home.run(name, "--help")).toContain(`keepsake ${name}`);
});

test("text that starts with a dash is text, and stored text cannot drive the terminal", async () => {
  await using home = await tempHome();
  await home.finishSession([{ user: "- tidy the \x1b]0;owned\x07 walrus list" }]);
  const printed = await home.run("search", "- walrus list");

  expect(printed).toContain("walrus");
  expect(printed).not.toContain("\x1b");
});
