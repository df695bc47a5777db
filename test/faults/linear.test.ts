import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { createRedactor, RULES } from "../../src/redact/redact";
import { Chance, LONG, TIMEOUT_MS } from "./chance";

const TRIALS = LONG ? 20_000 : 50;
const SHORT_CHARS = 6000;
const GROWTH = 16;

const SOURCE = [
  ...new Bun.Glob("*.ts").scanSync({ cwd: join(import.meta.dir, "../../src/redact"), absolute: true }),
]
  .sort()
  .map((path) => readFileSync(path, "utf8"))
  .join("\n");
/** Taken from the rules themselves, so that a new one is tried too. */
const WORDS = [...new Set(SOURCE.match(/(?<=[|:("/])[A-Za-z][\w.-]{1,14}/g))];
const CUES = RULES.flatMap((rule) => rule.cues);
const MARKS = [..." \t\n=:\"'`\\/@.,;-_(){}<>$&?*aA1", "\\n", "x7Qk", "AKIAQ7RZ2MPX9RVB4NLC", "<private>"];
const KEY_EDGES = ["BEGIN", "END"].map((edge) => `-----${edge} PRIVATE` + " KEY-----");

function processorMs(work: () => unknown) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Linear work grows 16 times, and quadratic work 256 times. A pause to collect garbage does not come thrice. */
function outgrows(work: (text: string) => unknown, [opening, unit, closing]: string[]) {
  const text = (chars: number) => opening + unit.repeat(chars / unit.length) + closing;
  const [short, long] = [text(SHORT_CHARS), text(SHORT_CHARS * GROWTH)];
  return [1, 2, 3].every(() => {
    const longMs = processorMs(() => work(long));
    return longMs > 30 && longMs > 4 * GROWTH * processorMs(() => work(short));
  });
}

test("the measure tells a quadratic pattern from a linear one", () => {
  const pump = ["", "aaaaaaaaaaaaaaa-", ""];
  expect(outgrows((text) => /-[a-z-]*[\d!]/.test(text), pump)).toBe(true);
  expect(outgrows((text) => /-[a-z-]{0,50}[\d!]/.test(text), pump)).toBe(false);
});

test(
  "no repeated text makes redaction take more than linear time",
  () => {
    const redact = createRedactor([]);
    const chance = new Chance("linear");
    const pieces = (most: number) =>
      Array.from({ length: 1 + chance.below(most) }, () =>
        chance.pick(chance.pick([WORDS, CUES, CUES, MARKS, MARKS, MARKS, MARKS, KEY_EDGES])),
      ).join("");
    const pumps = [
      ...(LONG ? [...CUES, ...WORDS] : CUES).flatMap((word) =>
        [word || "a", `${word} `].map((unit) => ["", unit, ""]),
      ),
      ...(LONG ? CUES : []).flatMap((cue) => MARKS.map((mark) => [cue, mark, ""])),
      ...Array.from({ length: TRIALS }, () => [pieces(3), pieces(4) || "a", pieces(2)]),
    ];
    // With every cue in the text, every rule runs.
    const redactByAll = (text: string) => redact(`${CUES.join("\n")}\n${text}`);
    expect(pumps.filter((pump) => outgrows(redactByAll, pump))).toEqual([]);
  },
  TIMEOUT_MS,
);
