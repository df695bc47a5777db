/** An AWS secret key has no prefix. It is known by the key id beside it, as in the file that AWS hands out. */
import type { Rule, Span } from "./spans";
import { AWS_KEY_ID } from "./tokens";
import { looksRandom } from "./values";

const NEAR_CHARS = 200;

export const awsPairs: Rule = {
  cues: ["akia", "asia", "abia", "acca"],
  find(text) {
    const spans: Span[] = [];
    for (const id of text.matchAll(new RegExp(AWS_KEY_ID, "g"))) {
      const start = Math.max(0, id.index - NEAR_CHARS);
      const near = text.slice(start, id.index + NEAR_CHARS);
      for (const { 0: run, index } of near.matchAll(/\\[nrt]|[A-Za-z\d+/]+/g)) {
        const isKey = run.length === 40 && /[A-Z]/.test(run) && /[a-z]/.test(run) && looksRandom(run);
        if (isKey) spans.push([start + index, start + index + run.length]);
      }
    }
    return spans;
  },
};
