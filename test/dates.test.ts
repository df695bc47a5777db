import { expect, test } from "bun:test";

import * as fc from "fast-check";

import { formatDay, formatMinute, parseWhen } from "../src/base/dates";
import { UserError } from "../src/base/errors";

const NOW = new Date(2026, 2, 20, 12, 0).getTime();

test.each([
  ["2026-03-09", "2026-03-09 00:00"],
  ["2026/3/9", "2026-03-09 00:00"],
  ["9 March 2026", "2026-03-09 00:00"],
  ["Mar 9th, 2026", "2026-03-09 00:00"],
  ["19.02.2026", "2026-02-19 00:00"],
  ["02/19/2026", "2026-02-19 00:00"],
  ["2026-02", "2026-02-01 00:00"],
  ["2026-03-09 14:05", "2026-03-09 14:05"],
  [" Yesterday ", "2026-03-19 00:00"],
  ["3d", "2026-03-17 12:00"],
  ["2 hours ago", "2026-03-20 10:00"],
  ["last week", "2026-03-13 12:00"],
])("%j is read as %s", (typed, expected) => {
  expect(formatMinute(parseWhen(typed, NOW))).toBe(expected);
});

test.each(["01/02/2026", "2026-02-30", "3m", "soon", ""])("%j is refused rather than guessed at", (typed) => {
  expect(() => parseWhen(typed, NOW)).toThrow(UserError);
});

test("a day as we print it is read back as a range that holds the moment", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 4_000_000_000_000 }), (atMs) => {
      const day = formatDay(atMs);
      return parseWhen(day, NOW) <= atMs && atMs <= parseWhen(day, NOW, "end");
    }),
    { seed: 1 },
  );
});

test("any text gives a time or a clear refusal", () => {
  const piece = fc.constantFrom(
    "2026",
    "0",
    "13",
    "31",
    "-",
    "/",
    " ",
    "t",
    ":",
    "may",
    "d",
    "ago",
    "last",
    "z",
  );
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.string({ unit: piece })), (typed) => {
      try {
        return Number.isFinite(parseWhen(typed, NOW));
      } catch (error) {
        return error instanceof UserError;
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});
