// We run the model through our own graph and tokenizer, so both are held to the library's.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import * as fc from "fast-check";

import { resolvePaths } from "../src/base/paths";
import { embeddedPath } from "../src/base/unpack";
import { publishedModel } from "../src/build/model-files";
import { modelEmbedder } from "../src/embed/embedder";
import { MAX_TOKENS } from "../src/embed/model-id";
import { parallelEmbedder } from "../src/embed/parallel-embedder";
import { disableTelemetry } from "../src/embed/telemetry";
import { tokenize } from "../src/embed/tokenizer";

disableTelemetry();
const { pipeline } = await import("@huggingface/transformers");
const plain = await pipeline("feature-extraction", await publishedModel(), { dtype: "q8" });
const vocabulary = readFileSync(join(embeddedPath("model"), "vocabulary.txt"), "utf8");
const plainTokens = (text: string) => plain.tokenizer.encode(text);

const TEXTS = [
  "Why does the checkout charge twice?",
  "TypeError: undefined is not an object (evaluating 'user.profile.avatarUrl') at src/view.tsx:41",
  "Die Überweisung schlägt fehl; naïve café, 支付失败了, ログインできない 🙂",
  "We tried a retry loop first, but the gateway has no idempotency. ".repeat(12),
  "",
];

test("every piece of the vocabulary is tokenized as the library does it", () => {
  const words = vocabulary.replace(/\[[A-Z]+\]|##| \d+/g, "");
  expect(tokenize(vocabulary, words, Infinity)).toEqual(plainTokens(words));
});

test("any text is tokenized as the library does it", () => {
  const piece = fc.oneof(fc.string(), fc.string({ unit: "binary" }), fc.lorem(), fc.constantFrom(...TEXTS));
  const text = fc.array(piece).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(text, (each) => void expect(tokenize(vocabulary, each, Infinity)).toEqual(plainTokens(each))),
    { seed: 1, numRuns: 300 },
  );
});

test("a long text is cut to the model's length and still closed", () => {
  const ids = tokenize(vocabulary, "unbelievably ".repeat(1000), MAX_TOKENS);
  expect([ids.length, ids.at(-1)]).toEqual([MAX_TOKENS, plainTokens("").at(-1)!]);
});

test.each(TEXTS)("the vector of %j is the published model's", async (text) => {
  const ours = (await modelEmbedder(resolvePaths())(text))!;
  const { data } = await plain(text, { pooling: "mean", normalize: true });
  expect(ours.reduce((sum, value, at) => sum + value * Number(data[at]), 0)).toBeWithin(0.995, 1.001);
});

test("a vector does not depend on its thread, or on the texts beside it", async () => {
  const texts = [...TEXTS, ...TEXTS];
  const alone = [];
  for (const text of texts) alone.push(await modelEmbedder(resolvePaths())(text));
  expect(await Promise.all(texts.map(parallelEmbedder(resolvePaths())))).toEqual(alone);
  expect(alone).not.toContain(undefined);
});
