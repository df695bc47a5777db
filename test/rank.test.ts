import { describe, expect, test } from "bun:test";

import * as fc from "fast-check";

import { cutText, PASSAGE_CHARS } from "../src/rank/cut";
import { greatestPlaces } from "../src/rank/greatest";
import { periodOf } from "../src/rank/period";
import { boundQuery, matchingRanges, parseQuery } from "../src/rank/query";
import { termsOf } from "../src/rank/terms";
import { widen } from "../src/rank/widen";

const SEEDED = { seed: 7, numRuns: 150 };
const prose = fc
  .array(
    fc.oneof(
      fc.string({ unit: "grapheme", maxLength: 60 }),
      fc.constantFrom("\n", "\n\n", "\r\n", ". ", "。", "\n# ", "😀".repeat(450), "x".repeat(900)),
    ),
    { maxLength: 40, size: "max" },
  )
  .map((parts) => parts.join(""));

describe("terms", () => {
  test.each([
    ["retries", "retrying"],
    ["cached", "caching"],
    ["migration", "migrated"],
    ["normalise", "normalized"],
    ["stopped", "stops"],
    ["café", "CAFE"],
    ["ＡＰＩ", "api"],
    ["ｶﾀｶﾅ", "カタカナ"],
    ["Привет", "привет"],
    ["snake_case", "snake-case"],
  ])("%s and %s are the same to a search", (one, other) => {
    expect(termsOf(one)).toEqual(termsOf(other));
    expect(termsOf(one)).not.toBeEmpty();
  });

  test("a camelCase name is found whole and by its parts", () => {
    expect(termsOf("parseHTTPHeader")).toEqual(termsOf("parsehttpheader parse http header"));
    expect(termsOf("URLs")).toEqual(termsOf("url"));
  });

  test("Chinese and Japanese become pairs, apart from the Latin words among them", () => {
    expect(termsOf("Redisの接続先")).toEqual([...termsOf("redis"), "の接", "接続", "続先"]);
  });

  test("a term holds nothing that the word index would read as syntax or split at", () => {
    fc.assert(
      fc.property(fc.string({ unit: "binary" }), (text) => {
        for (const term of termsOf(text)) expect(term).toMatch(/^[a-z0-9\u0080-\uffff]+$/);
      }),
      SEEDED,
    );
  });

  test("the matching words are given as the text spells them", () => {
    const text = "Retrying the webhooks; 決済の再試行";
    const ranges = matchingRanges(text, parseQuery("webhook retry 再試行").terms);
    expect(ranges.map((range) => text.slice(...range))).toEqual(["Retrying", "webhooks", "再試行"]);
  });

  test("of a huge query, the two ends are kept", () => {
    const bounded = boundQuery(`first ${"filler ".repeat(150_000)}last`);
    expect(bounded.length).toBeLessThanOrEqual(600);
    expect(bounded).toStartWith("first");
    expect(bounded).toEndWith("last");
  });
});

describe("passages", () => {
  test("cutting loses nothing but spaces, splits no character, and keeps to the limit", () => {
    fc.assert(
      fc.property(prose, (text) => {
        const pieces = cutText(text);
        const joined = pieces.map((piece) => piece.text).join("");
        expect(joined.replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
        for (const piece of pieces) {
          expect(piece.text.length).toBeLessThanOrEqual(PASSAGE_CHARS);
          expect(piece.text.isWellFormed()).toBe(true);
          expect(text.split("\n")[piece.linesBefore]).toContain(piece.text.split("\n")[0]);
        }
      }),
      SEEDED,
    );
  });

  test("a passage widened with its exchange is still whole, and within the limit", () => {
    const passage = fc.record({
      role: fc.constantFrom("prompt", "reply"),
      text: fc.nat(PASSAGE_CHARS - 1).map((length) => "word ".repeat(200).slice(0, length + 1)),
    });
    fc.assert(
      fc.property(passage, fc.array(passage), fc.array(passage), (own, before, after) => {
        const hit = { ...own, text: own.text.toUpperCase() };
        const { text } = widen(hit, (step) => (step > 0 ? after : before).pop());
        expect(text).toContain(hit.text);
        expect(text.length).toBeLessThanOrEqual(PASSAGE_CHARS);
      }),
      { ...SEEDED, numRuns: 1000 },
    );
  });
});

describe("a time named in a query", () => {
  const now = new Date(2026, 5, 20, 12).getTime();

  test.each([
    ["what broke yesterday", new Date(2026, 5, 19, 9)],
    ["the fix from last week", new Date(2026, 5, 10)],
    ["three weeks ago", new Date(2026, 4, 30)],
    ["what did we decide in March", new Date(2026, 2, 31)],
    ["the outage in November", new Date(2025, 10, 5)],
    ["on 9th May 2024", new Date(2024, 4, 9, 18)],
    ["May 9, 2024", new Date(2024, 4, 9, 18)],
  ])("%s", (query, inside) => {
    const { fromMs, toMs } = periodOf(query, now);
    expect(inside.getTime()).toBeWithin(fromMs, toMs);
    expect(toMs - fromMs).toBeLessThan(32 * 86_400_000);
  });

  test.each(["this may fail", "cache for 3 days", "the last week of the sprint", "constructor"])(
    "%s names none",
    (query) => expect(periodOf(query, now)).toBeUndefined(),
  );
});

test("picking the greatest values gives what sorting all of them would", () => {
  fc.assert(
    fc.property(fc.float32Array({ size: "large" }), fc.integer({ min: 1, max: 9 }), (values, count) => {
      const sorted = [...values.filter((value) => value > 0).sort()].reverse();
      expect(greatestPlaces(values, count).map((place) => values[place])).toEqual(sorted.slice(0, count));
    }),
    SEEDED,
  );
});
