/** PEM and PGP private keys, whole or with either end cut off, however their lines are quoted or numbered. */
import { endOfMatch, type Rule, type Span } from "./spans";

/** Room between lines of a key for an escaped line end, a diff mark, quotes, indentation or a line number. */
const LINE_GAP_CHARS = 40;
/** Room after the opening line for headers such as `DEK-Info`, and before the closing line for a short one. */
const EDGE_GAP_CHARS = 160;

function keyLines(text: string): Span[] {
  return Array.from(text.matchAll(/[A-Za-z\d+/=]{24,}/g), (run) => [run.index, run.index + run[0].length]);
}

/** How far the lines of a key run on from the start of `text`. */
function bodyEnd(text: string): number {
  let end = 0;
  for (const line of keyLines(text)) {
    if (line[0] - end > (end === 0 ? EDGE_GAP_CHARS : LINE_GAP_CHARS)) break;
    end = line[1];
  }
  const lastLine =
    end === 0 ? /(?:\r?\n|\\n)[A-Za-z\d+/]{8,}/y : /(?:\r?\n|\\n)[A-Za-z\d+/=]+(?![^\n\r\\"'….])/y;
  return endOfMatch(lastLine, text, end);
}

/** How far back the lines of a key run from the end of `text`. */
function bodyStart(text: string): number {
  let start = text.length;
  for (const line of keyLines(text).reverse()) {
    if (start - line[1] > (start === text.length ? EDGE_GAP_CHARS : LINE_GAP_CHARS)) break;
    start = line[0];
  }
  return start;
}

export const privateKeys: Rule = {
  cues: ["private key"],
  find(text) {
    const spans: Span[] = [];
    const marks = [...text.matchAll(/-{4,5} ?(BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g)];
    let afterMark = 0;
    for (const [at, mark] of marks.entries()) {
      const before = text.slice(afterMark, mark.index);
      afterMark = mark.index + mark[0].length;
      if (mark[1] === "END") {
        const keyChars = before.length - bodyStart(before);
        if (keyChars > 0) spans.push([mark.index - keyChars, afterMark]);
        continue;
      }
      const next = marks[at + 1];
      const after = text.slice(afterMark, next?.index);
      const keyChars = bodyEnd(after);
      const closed = next?.[1] === "END" && after.length - keyChars <= EDGE_GAP_CHARS;
      if (closed && /[A-Za-z\d+/]{4}/.test(after)) spans.push([mark.index, next.index + next[0].length]);
      else if (keyChars > 0) spans.push([mark.index, afterMark + keyChars]);
    }
    return spans;
  },
};
