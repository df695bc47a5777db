// Markdown tables, as they stand in docs/benchmarks.md.
import { SIZES } from "./options";
import type { Site } from "./site";

type Bound = { atMost: number } | { atLeast: number };

const targets: string[][] = [];

export function figure(value: number) {
  const digits = value < 1 ? 2 : value < 20 ? 1 : 0;
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** A row has a value for each site; NaN where it was not measured. */
export function printFigures(title: string, unit: string, sites: Site[], rows: [string, number[]][]) {
  const shown = sites.flatMap((_, at) => (rows.some(([, values]) => !isNaN(values[at]!)) ? [at] : []));
  printTable(
    title,
    [unit, ...shown.map((at) => SIZES[sites[at]!.size])],
    rows
      .filter(([, values]) => values.some((value) => !isNaN(value)))
      .map(([name, values]) => [name, ...shown.map((at) => (isNaN(values[at]!) ? "" : figure(values[at]!)))]),
  );
}

/** A target whose figure was not measured in this run is left out. */
export function judge(name: string, value: number, unit: string, bound: Bound) {
  if (!isFinite(value)) return;
  const [wanted, met] =
    "atMost" in bound
      ? [`≤ ${bound.atMost}`, value <= bound.atMost]
      : [`≥ ${bound.atLeast}`, value >= bound.atLeast];
  targets.push([name, `${figure(value)} ${unit}`, wanted, met ? "yes" : "**no**"]);
}

export function printTargets() {
  printTable("Targets", ["", "Measured", "Target", "Met"], targets);
}

function printTable(title: string, head: string[], rows: string[][]) {
  if (rows.length === 0) return;
  const lines = [head, head.map((_, at) => (at === 0 ? "---" : "---:")), ...rows];
  console.log(`### ${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}
