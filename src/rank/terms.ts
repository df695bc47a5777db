/** Turns text into the terms that the index holds. A term has letters and digits only, so it is never syntax. */
import { stem } from "./stem";

/** Longer runs are hashes and encoded data, which their start identifies. */
const WORD_CHARS = 40;
const REMEMBERED_WORDS = 50_000;

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being between both but by can could d did
didn do does doesn doing don during each for from had has have having he her here hers him his how i if in into is isn
it its just let ll m me more most my of on or other our ours re s she should so some such t than that the their theirs
them then there these they this those through to too us ve very was wasn we were what when where which while who whom
why will with would you your yours`
    .replaceAll("\n", " ")
    .split(" "),
);

const enum Script {
  None,
  Spaced,
  Unspaced,
}

const termsByWord = new Map<string, readonly string[]>();

/** The terms of a text in order, with repeats and without stop words. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  eachTerm(text, (term) => terms.push(term));
  return terms;
}

/** Visits each term with the place of the word that gave it. */
export function eachTerm(text: string, visit: (term: string, start: number, end: number) => void): void {
  let start = 0;
  while (start < text.length) {
    const script = scriptOf(text.charCodeAt(start));
    let end = start + 1;
    while (end < text.length && scriptOf(text.charCodeAt(end)) === script) end++;
    if (script === Script.Spaced) {
      const terms = wordTerms(text.slice(start, Math.min(end, start + WORD_CHARS)));
      for (let at = 0; at < terms.length; at++) visit(terms[at]!, start, end);
    } else if (script === Script.Unspaced) {
      // Nothing marks where these words end, so overlapping pairs of characters stand in for them.
      const run = text.slice(start, end).normalize("NFKC");
      for (let at = 0; at === 0 || at < run.length - 1; at++) {
        visit(run.slice(at, at + 2), start + at, Math.min(end, start + at + 2));
      }
    }
    start = end;
  }
}

function scriptOf(code: number): Script {
  if (code < 0x80) {
    const lower = code | 0x20;
    return (lower >= 0x61 && lower <= 0x7a) || (code >= 0x30 && code <= 0x39) ? Script.Spaced : Script.None;
  }
  // Dashes, arrows, box drawing and emoji are common in transcripts, and not worth compiling a pattern for.
  if ((code >= 0x2000 && code <= 0x2bff) || (code >= 0xd800 && code <= 0xf8ff) || code === 0xfe0f) {
    return Script.None;
  }
  if (isUnspaced(code)) return Script.Unspaced;
  return /[\p{L}\p{N}\p{M}]/u.test(String.fromCharCode(code)) ? Script.Spaced : Script.None;
}

/** Han, kana, Hangul and Thai. */
export function isUnspaced(code: number): boolean {
  return (
    (code >= 0x3041 && code <= 0x30ff && code !== 0x30fb) ||
    (code >= 0x3400 && code <= 0x9fff) ||
    (code >= 0xac00 && code <= 0xd7a3) ||
    (code >= 0xff66 && code <= 0xff9f) ||
    (code >= 0x0e01 && code <= 0x0e4e)
  );
}

function wordTerms(word: string): readonly string[] {
  let terms = termsByWord.get(word);
  if (terms) return terms;
  const plain = withoutAccents(word);
  const parts = camelParts(plain);
  terms = (parts.length > 1 ? [plain, ...parts] : parts)
    .map((part) => part.toLowerCase())
    .filter((part) => part !== "" && !STOP_WORDS.has(part))
    .map(stem);
  if (termsByWord.size >= REMEMBERED_WORDS) termsByWord.clear();
  termsByWord.set(word, terms);
  return terms;
}

function withoutAccents(word: string): string {
  for (let at = 0; at < word.length; at++) {
    if (word.charCodeAt(at) >= 0x80)
      return word.normalize("NFKD").replace(/[\u0300-\u036f]|[^\p{L}\p{N}\p{M}]/gu, "");
  }
  return word;
}

/** "parseHTTPHeader" gives "parse", "HTTP" and "Header"; "URLs" stays whole. */
function camelParts(word: string): string[] {
  const isUpper = (at: number): boolean => word.charCodeAt(at) >= 0x41 && word.charCodeAt(at) <= 0x5a;
  const isLower = (at: number): boolean => word.charCodeAt(at) >= 0x61 && word.charCodeAt(at) <= 0x7a;
  const parts: string[] = [];
  let start = 0;
  for (let at = 1; at < word.length; at++) {
    if (isUpper(at) && (isLower(at - 1) || (isLower(at + 1) && isLower(at + 2)))) {
      parts.push(word.slice(start, at));
      start = at;
    }
  }
  parts.push(word.slice(start));
  return parts;
}
