// Times calls in rounds. A round runs every probe on every site once, so a slow moment hits all of them alike.
import { FLOOR, options, type Size } from "./options";
import { execute } from "./program";
import { judge, printFigures } from "./report";
import type { Site } from "./site";

export interface Probe {
  name: string;
  /** Every site by default. */
  on?: (site: Site) => unknown;
  /** Fewer than the suite's, for what is slow. */
  rounds?: number;
  /** The same, for the sizes other than the real one. */
  roundsElsewhere?: number;
  /** Not timed. What it gives is passed to `run`. */
  before?: (site: Site, round: number) => unknown;
  run: (site: Site, round: number, prepared: any) => Promise<string>;
  /** Whether the call did its job. */
  check: (output: string, site: Site, prepared: any) => unknown;
  /** The share of calls that must pass the check, where silence is sometimes right. */
  share?: number;
}

export interface Suite {
  title: string;
  rounds: number;
  probes: Probe[];
  /** Whether to wait after each round for the catching up that it has set off. */
  settles?: boolean;
}

const TENFOLD = ["spread", "one"] as const;

const FLOOR_PROBE: Probe = {
  name: "Floor",
  run: (site) => execute([FLOOR], site),
  check: (output) => output === "",
};

export const hasSessions = (site: Site) => site.layout.transcript !== undefined;
export const hasMemories = (site: Site) => site.layout.memories > 0;

/** A check that holds where the store has what the call needs. Elsewhere it need only succeed. */
export function gives(pattern: RegExp, where: (site: Site) => boolean = () => true): Probe["check"] {
  return (output, site) => !where(site) || pattern.test(output);
}

export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** Prints the suite's table of medians, and gives them. */
export async function interleave(sites: Site[], suite: Suite) {
  const probes = [FLOOR_PROBE, ...suite.probes];
  const cells = probes.flatMap((probe) =>
    sites
      .filter((site) => !probe.on || probe.on(site))
      .map((site) => ({ probe, site, timesMs: [] as number[], failures: [] as string[] })),
  );
  // The last round goes first and is not counted: it unpacks the libraries and fills the page cache.
  for (const round of [suite.rounds, ...Array(suite.rounds).keys()]) {
    const isWarmUp = round === suite.rounds;
    const due = cells.filter(({ probe, site }) => isWarmUp || isDue(probe, site, suite, round));
    const turnOf = ({ probe, site }: (typeof cells)[number]) =>
      Number(Bun.hash(probe.name + site.size + round));
    for (const { probe, site, timesMs, failures } of due.sort((a, b) => turnOf(a) - turnOf(b))) {
      const prepared = await probe.before?.(site, round);
      const startMs = performance.now();
      const output = await probe.run(site, round, prepared);
      if (isWarmUp) continue;
      timesMs.push(performance.now() - startMs);
      if (!probe.check(output, site, prepared)) failures.push(output);
    }
    if (suite.settles) for (const site of sites) await site.settle();
  }
  for (const site of sites) await site.settle();
  for (const { probe, site, timesMs, failures } of cells) {
    if (failures.length <= timesMs.length * (1 - (probe.share ?? 1))) continue;
    const count = `${failures.length} of ${timesMs.length} times`;
    throw new Error(
      `"${probe.name}" failed its check ${count} on ${site.size}: ${failures[0]!.slice(0, 500)}`,
    );
  }

  const timings = new Timings(suite.title, (probe, size) =>
    median(cells.find((cell) => cell.probe === probe && cell.site.size === size)?.timesMs ?? []),
  );
  const rows = probes.map((probe): [string, number[]] => [
    probe.name,
    sites.map(({ size }) => timings.ms(probe, size)),
  ]);
  printFigures(suite.title, "ms", sites, rows);
  return timings;
}

/** A probe's rounds are spread evenly over the suite's. */
function isDue(probe: Probe, site: Site, suite: Suite, round: number) {
  const own = site.size === "real" ? probe.rounds : (probe.roundsElsewhere ?? probe.rounds);
  const rounds = Math.min(own ?? suite.rounds, options.maxRounds);
  return (round * rounds) % suite.rounds < rounds;
}

/** The medians of one suite, and the kinds of target that are set on them. */
class Timings {
  constructor(
    readonly title: string,
    readonly ms: (probe: Probe, size: Size) => number,
  ) {}

  withinFloors(probe: Probe, size: Size, atMost: number, name = probe.name) {
    judge(name, this.ms(probe, size) / this.ms(FLOOR_PROBE, size), "floors", { atMost });
  }

  /** Judges the slowest of them on ten times the data. */
  slowestWithinFloors(probes: readonly Probe[], atMost: number) {
    const [slowest] = probes
      .flatMap((probe) => TENFOLD.map((size) => ({ probe, size, ms: this.ms(probe, size) })))
      .filter(({ ms }) => !isNaN(ms))
      .sort((a, b) => b.ms - a.ms);
    if (!slowest) return;
    const name = `${this.title}, slowest route at ten times the data (${slowest.probe.name})`;
    this.withinFloors(slowest.probe, slowest.size, atMost, name);
  }

  fasterThan(probe: Probe, peer: Probe, size: Size, atLeast: number) {
    const name = `${probe.name}, against ${peer.name.split(":")[0]}`;
    judge(name, this.ms(peer, size) / this.ms(probe, size), "times as fast", { atLeast });
  }

  /** Judges the probe that suffers most from ten times the data. */
  scales(name: string, probes: Probe[]) {
    const worst = (size: Size) =>
      Math.max(...probes.map((probe) => this.ms(probe, size) / this.ms(probe, "real")));
    judge(`${name}, ten times the data`, worst("spread"), "times as slow", { atMost: 2 });
    judge(`${name}, ten times in one project`, worst("one"), "times as slow", { atMost: 4 });
  }
}
