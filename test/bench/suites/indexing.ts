// The first index, from no store until everything can be found by its words.
import { rmSync } from "node:fs";
import { join } from "node:path";

import { hasSessions, median } from "../interleave";
import { KEEPSAKE, options, type Size } from "../options";
import { besideDeja, openDeja } from "../peers";
import { executeWatched, requireMatch } from "../program";
import { judge, printFigures } from "../report";
import type { Site } from "../site";

/** The larger sizes take long enough to be steady in one round. */
const REAL_ROUNDS = 3;

export default async function (sites: Site[]) {
  const deja = await openDeja(sites);
  const parse = {
    name: "Reading and parsing every line",
    on: (site: Site) => site.size === "real",
    async run(site: Site) {
      const script = join(import.meta.dir, "../baselines/parse-lines.ts");
      return executeWatched([process.execPath, script, join(site.home, ".claude/projects")], site);
    },
    gives: /Parsed \d{4}/,
  };
  const sync = {
    name: "`sync --no-embed`",
    on: hasSessions,
    async run(site: Site) {
      await site.clear();
      return executeWatched([KEEPSAKE, "sync", "--no-embed"], site);
    },
    gives: /Stored [\d,]{5,} new turns/,
  };
  const dejaIndex = {
    name: "deja-vu: `index`",
    on: besideDeja,
    async run() {
      rmSync(deja!.index, { recursive: true });
      return executeWatched([options.deja!, "index"], deja!);
    },
    gives: /\d{3} sessions/,
  };

  const jobs = [parse, sync, dejaIndex];
  const runs: { job: object; size: Size; seconds: number; peakMb: number }[] = [];
  for (let round = 0; round < Math.min(REAL_ROUNDS, options.maxRounds); round++) {
    for (const site of sites.filter(({ size }) => round === 0 || size === "real")) {
      for (const job of jobs.filter(({ on }) => on(site))) {
        const run = await job.run(site);
        requireMatch(job.name, run.output, job.gives);
        runs.push({ job, size: site.size, ...run });
      }
    }
  }

  const of = (what: "seconds" | "peakMb") => (job: object, size: Size) =>
    median(runs.filter((run) => run.job === job && run.size === size).map((run) => run[what]));
  const [seconds, peakMb] = [of("seconds"), of("peakMb")];
  printFigures("First index", "", sites, [
    ...jobs.map((job): [string, number[]] => [`${job.name}, s`, sites.map(({ size }) => seconds(job, size))]),
    ...[sync, dejaIndex].map((job): [string, number[]] => [
      `${job.name}, peak MB`,
      sites.map(({ size }) => peakMb(job, size)),
    ]),
  ]);
  const real = seconds(sync, "real");
  const larger = (measure: typeof seconds) => Math.max(measure(sync, "spread"), measure(sync, "one"));
  judge("First index, against parsing", real / seconds(parse, "real"), "times as slow", { atMost: 5 });
  judge("First index, against deja-vu", seconds(dejaIndex, "real") / real, "times as fast", { atLeast: 3 });
  judge("First index, ten times the data", larger(seconds) / real, "times as slow", { atMost: 10 });
  const peaks = runs.filter(({ job }) => job === sync).map((run) => run.peakMb);
  judge("First index, memory at any size", Math.max(...peaks), "MB", { atMost: 300 });
}
