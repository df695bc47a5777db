/** Cuts a text into passages, at the strongest break that keeps each one within the limit. */

export const PASSAGE_CHARS = 800;

/** Strongest first. The number is how much of the break stays with the earlier passage. */
const BREAKS: readonly (readonly [mark: string, keptChars: number])[] = [
  ["\n#", 0],
  ["\n\n", 0],
  ["\n", 0],
  [". ", 1],
  ["。", 1],
  [" ", 0],
];

export interface Piece {
  text: string;
  /** How many lines of the text come before it. */
  linesBefore: number;
}

export function cutText(text: string): Piece[] {
  const pieces: Piece[] = [];
  let linesBefore = 0;
  for (let start = 0; start < text.length;) {
    const raw = text.slice(start, start + lengthOfNext(text, start));
    const trimmed = raw.trim();
    if (trimmed) {
      pieces.push({
        text: trimmed,
        linesBefore: linesBefore + countLines(raw.slice(0, raw.indexOf(trimmed[0]!))),
      });
    }
    linesBefore += countLines(raw);
    start += raw.length;
  }
  return pieces;
}

function lengthOfNext(text: string, start: number): number {
  if (text.length - start <= PASSAGE_CHARS) return text.length - start;
  const window = text.slice(start, start + PASSAGE_CHARS);
  for (const [mark, keptChars] of BREAKS) {
    const at = window.lastIndexOf(mark);
    if (at >= PASSAGE_CHARS / 2) return at + keptChars;
  }
  const endsInsidePair = (window.charCodeAt(PASSAGE_CHARS - 1) & 0xfc00) === 0xd800;
  return endsInsidePair ? PASSAGE_CHARS - 1 : PASSAGE_CHARS;
}

function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
