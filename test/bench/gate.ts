// Fits the prompt gate's weights on labelled prompts, and tests each project with weights fitted on the others.
//
//   bun test/bench/gate.ts HOME LABELS
//
// HOME holds a synced store, and each project at code/NAME. A line of LABELS has `project`, `prompt`, and the
// `sessions` that bear on it, which may be none.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";

import { modelEmbedder } from "../../src/embed/embedder";
import { appAt, openApp } from "../../src/ops/app";
import { nearestSources } from "../../src/ops/search/bearing";
import { projectShelves } from "../../src/ops/search/scope";
import { bearingOdds, signalsOf } from "../../src/rank/gate";
import { sessionByRowId } from "../../src/store/sessions";

const STEPS = 20_000;
const RATE = 0.1;
const SHRINKAGE = 0.001;

const [homeArgument, labelsPath] = process.argv.slice(2);
if (!homeArgument || !labelsPath) throw new Error("Usage: bun test/bench/gate.ts HOME LABELS");
const home = resolve(homeArgument);
Object.assign(process.env, { HOME: home, KEEPSAKE_HOME: "", KEEPSAKE_DB: "", CLAUDE_CONFIG_DIR: "" });
const labels = Bun.JSONL.parse(readFileSync(labelsPath, "utf8")) as any[];

async function measure(embedder) {
  using store = openApp({ cwd: home, workerWaitMs: 0, embedder });
  const cases = [];
  for (const { project, prompt, sessions } of labels) {
    const app = appAt(store, join(home, "code", project));
    const found = await nearestSources(app, { prompt, shelves: await projectShelves(app, ["sessions"]) });
    const matches = found.map(({ evidence, sourceId }) => ({
      evidence,
      right: sessions.includes(sessionByRowId(app.db, sourceId)!.id),
    }));
    cases.push({ project, related: sessions.length > 0, matches });
  }
  return cases;
}

const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
const dot = (one, other) => one.reduce((total, value, at) => total + value * other[at], 0);

/** Logistic regression on each prompt's best match. A wrong match for a related prompt teaches nothing. */
function fit(cases): number[] {
  const examples = cases.flatMap(({ related, matches: [best] }) =>
    best && best.right === related ? best : [],
  );
  const rows = examples.map(({ evidence }) => Object.values(signalsOf(evidence)));
  const columns = rows[0].map((_, at) => rows.map((row) => row[at]));
  const centres = columns.map(mean);
  const spreads = columns.map((column, at) =>
    Math.sqrt(mean(column.map((value) => (value - centres[at]) ** 2))),
  );
  const bias = columns.length - 1;
  const scaled = rows.map((row) =>
    row.map((value, at) => (at === bias ? 1 : (value - centres[at]) / (spreads[at] || 1))),
  );
  let weights = columns.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const errors = scaled.map((row, at) => 1 / (1 + Math.exp(-dot(row, weights))) - examples[at].right);
    weights = weights.map((weight, signal) => {
      const slope = mean(errors.map((error, at) => error * scaled[at][signal]));
      return weight - RATE * (slope + (signal === bias ? 0 : SHRINKAGE * weight));
    });
  }
  const plain = weights.slice(0, bias).map((weight, at) => weight / (spreads[at] || 1));
  return [...plain, weights[bias] - dot(plain, centres)];
}

function score(cases, oddsOf) {
  const percent = (related) =>
    Math.round(
      1000 *
        mean(
          cases
            .filter((one) => one.related === related)
            .map(({ project, matches }) =>
              Number(
                matches.some(({ evidence, right }) => right === related && oddsOf(evidence, project) > 0),
              ),
            ),
        ),
    ) / 10;
  return { helped: percent(true), "false fire": percent(false) };
}

const withModel = await measure(modelEmbedder);
const byWords = await measure(undefined);
const hasCosine = (evidence) => evidence?.cosine !== undefined;

/** Both sets of weights, since a match that has no cosine goes by words even with the model. */
function fitWithout(project) {
  const others = (cases) => cases.filter((one) => one.project !== project);
  return {
    meaning: fit(others(withModel).filter(({ matches }) => hasCosine(matches[0]?.evidence))),
    words: fit(others(byWords)),
  };
}

const projects = new Set(labels.map(({ project }) => project));
const fitted = new Map(Array.from(projects, (project) => [project, fitWithout(project)]));
const fittedOdds = (evidence, project) =>
  dot(Object.values(signalsOf(evidence)), fitted.get(project)[hasCosine(evidence) ? "meaning" : "words"]);
console.table({
  "with the model, as built": score(withModel, bearingOdds),
  "with the model, fitted on the other projects": score(withModel, fittedOdds),
  "by words, as built": score(byWords, bearingOdds),
  "by words, fitted on the other projects": score(byWords, fittedOdds),
});
const names = Object.keys(signalsOf({ size: 0, amount: 0, share: 0 }));
for (const [mode, weights] of Object.entries(fitWithout(undefined)))
  console.log(
    `Fitted on all, by ${mode}: ${weights.map((weight, at) => `${names[at]} ${weight.toFixed(2)}`).join(", ")}`,
  );
process.exit(0);
