import { expect, test } from "bun:test";

import * as fc from "fast-check";

import { errorLines, isSameError, steadyPart } from "../src/rank/error-lines";
import { excerpt, shareOut } from "../src/rank/excerpt";
import { findWayPast } from "../src/rank/way-past";

test.each([
  [
    "src/a.ts(10,5): error TS2345: Argument of type 'Cart' is wrong",
    "lib/deep/b.ts(7,31): error TS2345: Argument of type 'Cart' is wrong",
    true,
  ],
  [
    "2026-01-02T10:00:01Z ERROR pool exhausted after 30.2s (pid 81)",
    "2026-03-11T23:41:09Z ERROR pool exhausted after 5s (pid 9120)",
    true,
  ],
  [
    "\x1b[31mError: EACCES: permission denied, open '/home/a/x.log'\x1b[0m",
    "Error: EACCES: permission denied, open 'C:\\logs\\y.log'",
    true,
  ],
  ["fatal: bad object 3f9a2c1d", "fatal: bad object 00ab77e9f2", true],
  ["error: mock outage\n[…]\n(fail) cart total", "error: mock outage\n[…]\n(fail) login form", false],
  [
    "error: mock outage\n 0 fail\nerror: lockfile stale",
    "error: mock outage\n 0 fail\nerror: no remote",
    false,
  ],
  ["[…]\n[Breaker] Service failure\n(fail) cart", "[…]\n[Breaker] Service failure\n(fail) login", false],
  ["a.go:1:2: undefined: agent", "a.go:1:2: undefined: paths", false],
  ["Error: Cannot find module 'left-pad'", "Error: Cannot find module 'zod'", false],
  ["Error: Cannot find module '@shop/cart'", "Error: Cannot find module '@shop/auth'", false],
  ["Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED 127.0.0.1:6379", false],
  ["gh: request failed (HTTP 404)", "gh: request failed (HTTP 500)", false],
  [
    'Exit code 1\n2 tests failed\nerror: script "test" exited with code 1',
    'Exit code 1\n2 tests failed\nerror: script "test" exited with code 1',
    false,
  ],
])("%j and %j are one error: %p", (now, then, same) => {
  expect(isSameError(errorLines(now), errorLines(then))).toBe(same);
  if (same) expect(then).toContain(steadyPart(errorLines(now)[0]!));
});

test.each([
  [
    "npm install",
    "npm install --legacy-peer-deps",
    "npm error ERESOLVE unable to resolve dependency tree",
    true,
  ],
  ["python build.py", "python3 build.py", "sh: python: command not found", true],
  [
    "npm test",
    "NODE_OPTIONS=--openssl-legacy-provider npm test",
    "Error: digital envelope unsupported",
    true,
  ],
  ["npm test", "npm test -- cart.test.ts", "TypeError: total is not a function", false],
  ["go test ./...", "go test ./... -run TestCart", "panic: nil map", false],
  ["npm run build", "npm run lint", "error: build target missing", false],
  ["git push", "git status", "error: remote rejected", false],
  ["make deploy", "make deploy || true", "error: no credentials", false],
])("after `%s` failed, a passing `%s` is a way past it (%s): %p", (failed, passed, output, counts) => {
  const turn = (text: string, outcome: string): any => ({ kind: "command", text, outcome });
  expect(Boolean(findWayPast(turn(failed, "failed"), errorLines(output), [turn(passed, "ok")]))).toBe(counts);
});

test("any output gives a few short lines, each the same error as itself", () => {
  const word = fc.oneof(
    fc.constantFrom("error:", "\n", "/a/b.ts:1:2", "#", "'", "0x1f", " ", "panic"),
    fc.string({ unit: "binary" }),
  );
  fc.assert(
    fc.property(fc.array(word), (words) => {
      const lines = errorLines(words.join(" "));
      expect(lines.length).toBeLessThanOrEqual(5);
      expect(isSameError(lines, lines)).toBe(lines.length > 0);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test("excerpts stay within the room that they share", () => {
  const texts = fc.array(fc.lorem({ mode: "sentences", maxCount: 30 }), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(texts, fc.integer({ min: 200, max: 1800 }), (all, room) => {
      const shares = shareOut(
        all.map((text) => text.length),
        room,
      );
      expect(
        all.map((text, at) => excerpt(text, ["lorem"], shares[at]!)).join("").length,
      ).toBeLessThanOrEqual(room);
    }),
    { seed: 6 },
  );
});

test.each([
  ["npm test 2>&1", "npm test 2>&1 | tail -5", "same"],
  ["gh issue create \\\n  --repo old/name", "gh issue create \\\n  --repo new/name", "reworded"],
  ["npm test", "cd web && npm test", "reworded"],
  ["cd api && npm test", "cd web && npm test", "none"],
  ["python3 - <<EOF\nimport yaml\nyaml.load(f)\nEOF", "python3 - <<EOF\nprint(1)\nEOF", "none"],
  ["cat a.json | jq .total", "cat a.json | head", "none"],
  ["npm run lint", "npm run lint | grep -v settings", "none"],
  ["make deploy", "make deploy; echo done", "none"],
  ["npm test", "git stash && npm test; git stash pop", "none"],
  ["npm test", "git stash\0npm test", "none"],
  ["npm test", "git stash\0git stash pop\0npm test", "same"],
  [`git commit -m "$(cat <<'E'\nOne\nE\n)"`, `git commit -m "$(cat <<'E'\nQuite another\nE\n)"`, "same"],
])("after %j failed, what passed in %j is reported as: %s", (failed, later, expected) => {
  const turn = (text: string, outcome = "ok"): any => ({ kind: "command", text, outcome });
  const error = errorLines("error: cannot resolve 'old/name'");
  const way = findWayPast(
    turn(failed, "failed"),
    error,
    later.split("\0").map((text) => turn(text)),
  );
  expect(way ? (way.reworded ? "reworded" : "same") : "none").toBe(expected);
});
