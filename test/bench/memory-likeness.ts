// Prints what lies behind the thresholds for automatic links and near-duplicates.
// Usage, after a build: bun test/bench/memory-likeness.ts NOTES, where NOTES is one folder of linked notes.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { resolvePaths } from "../../src/base/paths";
import { modelEmbedder } from "../../src/embed/embedder";
import { splitFrontMatter } from "../../src/markdown/front-matter";
import { cutText } from "../../src/rank/cut";
import { blend, cosineOfAtLeast } from "../../src/rank/likeness";
import { SAME_FACT, SAME_SUBJECT } from "./memory-pairs";

const folder = process.argv[2];
if (!folder) throw new Error("Usage: bun test/bench/memory-likeness.ts NOTES");
const home = (process.env.KEEPSAKE_HOME = mkdtempSync(join(tmpdir(), "keepsake-bench-")));
const embed = modelEmbedder(resolvePaths());
const vectorOf = async (title: string, content: string) =>
  blend([(await embed(title))!, (await embed(cutText(content)[0]!.text))!]);
const cosine = (one: Float32Array, other: Float32Array) => cosineOfAtLeast(one, other, -1)!;

const notes = [];
for (const name of readdirSync(folder)) {
  const { fields, body } = splitFrontMatter(readFileSync(join(folder, name), "utf8"));
  if (!fields.description || !body.trim()) continue;
  notes.push({
    stem: name.replace(/^\d+-|\.md$/g, ""),
    body,
    vector: await vectorOf(String(fields.description), body),
  });
}
const notePairs = notes.flatMap((one, at, all) =>
  all.slice(0, at).map((other) => ({
    cosine: cosine(one.vector, other.vector),
    linked: one.body.includes(other.stem) || other.body.includes(one.stem),
  })),
);

const vectorsOf = (pairs: string[][]) =>
  Promise.all(pairs.map(([a, b, c, d]) => Promise.all([vectorOf(a!, b!), vectorOf(c!, d!)])));
const [sameFact, sameSubject] = [await vectorsOf(SAME_FACT), await vectorsOf(SAME_SUBJECT)];
const unrelated = sameFact.flatMap(([one], at) =>
  sameSubject.toSpliced(at, 1).map(([, other]) => [one, other]),
);
rmSync(home, { recursive: true });

console.table(
  [-1, 0.5, 0.6, 0.7, 0.78, 0.85].map((least) => {
    const count = (pairs: Float32Array[][]) =>
      pairs.filter(([one, other]) => cosine(one!, other!) >= least).length;
    const near = notePairs.filter((pair) => pair.cosine >= least);
    return {
      least,
      sameFact: count(sameFact),
      sameSubject: count(sameSubject),
      unrelated: count(unrelated),
      notePairs: near.length,
      linkedByAuthor: near.filter((pair) => pair.linked).length,
    };
  }),
);
