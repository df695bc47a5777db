import { matchingRanges } from "./query";

/** The stretch of at most `maxChars` that holds most of the query's words, starting where a sentence does. */
export function excerpt(text: string, terms: readonly string[], maxChars: number): string {
  const whole = text.trim().replace(/\n\s*\n/g, "\n");
  if (whole.length <= maxChars) return whole;
  const ranges = matchingRanges(whole, terms);
  const room = maxChars - 2;
  const starts = [0, ...Array.from(whole.matchAll(/[.!?] |[\n。]/g), (end) => end.index + end[0].length)];
  const wordsFrom = (start: number): number =>
    new Set(
      ranges
        .filter(([from, to]) => from >= start && to <= start + room)
        .map((range) => whole.slice(...range).toLowerCase()),
    ).size;
  const start = starts.reduce((best, one) => (wordsFrom(one) > wordsFrom(best) ? one : best));
  const cut = whole.slice(start, start + room);
  const ended = start + room >= whole.length;
  const kept = ended ? cut : cut.replace(/\s+\S{0,20}$/, "");
  return `${start > 0 ? "…" : ""}${kept}${ended ? "" : "…"}`.toWellFormed();
}

/** Divides `room` among texts of these lengths. The first gets a double share, and none more than it needs. */
export function shareOut(lengths: readonly number[], room: number): number[] {
  const weightOf = (at: number): number => (at === 0 ? 2 : 1);
  const shares = lengths.map(() => 0);
  let weights = lengths.length + 1;
  const leastNeedFirst = [...lengths.keys()].sort(
    (a, b) => lengths[a]! / weightOf(a) - lengths[b]! / weightOf(b),
  );
  for (const at of leastNeedFirst) {
    shares[at] = Math.min(lengths[at]!, Math.floor((room * weightOf(at)) / weights));
    room -= shares[at];
    weights -= weightOf(at);
  }
  return shares;
}
