/** The places of the `count` greatest values above 0, greatest first. Sorting all of them would take far longer. */
export function greatestPlaces(values: Float32Array, count: number): number[] {
  let kept: number[] = [];
  let least = 0;
  const trim = (): number[] => kept.sort((a, b) => values[b]! - values[a]!).slice(0, count);
  for (let place = 0; place < values.length; place++) {
    if (!(values[place]! > least)) continue;
    if (kept.push(place) < 2 * count) continue;
    kept = trim();
    least = values[kept[count - 1]!]!;
  }
  return trim();
}
