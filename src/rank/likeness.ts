/** How alike two memories are. docs/memories.md has the measurement behind the two thresholds. */

export const RELATED_COSINE = 0.6;
export const DUPLICATE_COSINE = 0.78;

/** Differences are summed this many at a time, before a pair that is already too far apart is given up. */
const STRIDE = 32;

const DETAIL =
  /\p{N}+(?:[.,:]\p{N}+)*|\b(?:not|no|never|none|cannot|without|avoid|zero|one|two|three|four|five|six|seven|eight|nine|ten)\b|n['’]t\b|ない|ません|不|没/gu;

/** The unit vector between a memory's title and the start of its content. */
export function blend(parts: readonly ArrayLike<number>[]): Float32Array {
  const sum = new Float32Array(parts[0]!.length);
  for (const part of parts) for (let at = 0; at < sum.length; at++) sum[at]! += part[at]!;
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}

/** The cosine of two unit vectors, or nothing when it is under `least`. */
export function cosineOfAtLeast(one: Float32Array, other: Float32Array, least: number): number | undefined {
  const mostSquared = 2 - 2 * least;
  let squared = 0;
  for (let start = 0; start < one.length; start += STRIDE) {
    for (let at = start; at < start + STRIDE; at++) {
      const difference = one[at]! - other[at]!;
      squared += difference * difference;
    }
    if (squared > mostSquared) return undefined;
  }
  return 1 - squared / 2;
}

/** trivia speaks of the distance between unit vectors. */
export function distanceOf(cosine: number): number {
  return Math.sqrt(Math.max(0, 2 - 2 * cosine));
}

export function cosineAt(distance: number): number {
  return 1 - (distance * distance) / 2;
}

/** The model barely notices a number or a "not", though either can turn a fact round. */
export function differInDetail(one: string, other: string): boolean {
  // A "not" counts with the word after it, since "a, not b" and "b, not a" have the same words.
  const details = (text: string): string =>
    Array.from(text.toLowerCase().matchAll(DETAIL), ({ 0: found, index }) =>
      /\p{N}/u.test(found)
        ? found
        : text
            .slice(index, index + 40)
            .toLowerCase()
            .split(/\W+/, 3)
            .join(" "),
    ).join();
  return details(one) !== details(other);
}
