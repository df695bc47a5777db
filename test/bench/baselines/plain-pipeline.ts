// transformers.js as its manual shows it. Takes texts as JSON on stdin, and prints how many a second it embeds.
import { pipeline } from "@huggingface/transformers";

import { publishedModel } from "../../../src/build/model-files";

const BATCH = 32;

const texts: string[] = await Bun.stdin.json();
const extract = await pipeline("feature-extraction", await publishedModel(), { dtype: "q8" });
const startMs = performance.now();
let vectors = 0;
for (let start = 0; start < texts.length; start += BATCH) {
  vectors += (await extract(texts.slice(start, start + BATCH), { pooling: "mean", normalize: true }))
    .dims[0]!;
}
console.log((vectors * 1000) / (performance.now() - startMs));
