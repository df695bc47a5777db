export const MASK = "[redacted]";

/** Where a secret lies in a text. `end` is exclusive. */
export type Span = readonly [start: number, end: number];

export interface Rule {
  /** Lower-case strings, of which a text must hold one for the rule to be compiled and run. */
  cues: readonly string[];
  find(text: string): Span[];
}

/** Spans that touch or overlap become one mask. */
export function maskSpans(text: string, spans: readonly Span[]): string {
  let masked = "";
  let doneUpTo = -1;
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (start > doneUpTo) masked += text.slice(Math.max(doneUpTo, 0), start) + MASK;
    doneUpTo = Math.max(doneUpTo, end);
  }
  return masked + text.slice(Math.max(doneUpTo, 0));
}

/** Where a sticky pattern stops matching from `start`; `start` itself if it does not match. */
export function endOfMatch(sticky: RegExp, text: string, start: number): number {
  sticky.lastIndex = start;
  return sticky.test(text) ? sticky.lastIndex : start;
}
