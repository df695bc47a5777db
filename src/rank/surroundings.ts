/** Talk stays on a subject for a while, so a passage is also judged by what was said around it. */
import type { Catalog } from "./catalog";

/** Each passage counts for this much of the one before it, going outwards. */
const FADE = 0.7;

/** By place: the weighted mean of `values` over the source's passages, the nearer counting for more. */
export function surroundingMeans(
  catalog: Catalog,
  values: Float32Array,
  weights: Float32Array,
): Float32Array {
  const { sources, sourceSizes } = catalog;
  const totals = new Float32Array(values.length);
  const masses = new Float32Array(values.length);
  for (const step of [1, -1]) {
    // By source, since sessions that ran at the same time are interleaved.
    const runningTotals = new Float32Array(sourceSizes.length);
    const runningMasses = new Float32Array(sourceSizes.length);
    for (let place = step > 0 ? 0 : values.length - 1; place >= 0 && place < values.length; place += step) {
      const weight = weights[place]!;
      if (weight === 0) continue;
      const source = sources[place]!;
      // Each direction gives the passage itself half its weight.
      const half = weight / 2;
      totals[place]! += runningTotals[source]! + half * values[place]!;
      masses[place]! += runningMasses[source]! + half;
      runningTotals[source] = FADE * (runningTotals[source]! + weight * values[place]!);
      runningMasses[source] = FADE * (runningMasses[source]! + weight);
    }
  }
  for (let place = 0; place < totals.length; place++) totals[place]! /= masses[place]! || 1;
  return totals;
}
