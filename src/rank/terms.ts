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

/** Han, kana, Hangul and Thai, where nothing marks the end of a word. */
const UNSPACED = "\u0e01-\u0e4e\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\uff66-\uff9f";
/** The blocks of all other scripts. A pattern with Unicode properties would cost a hook a millisecond to compile. */
const SPACED =
  "0-9A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u0dff\u0e50-\u1fff\u2c00-\u2dff\ufb00-\ufdff\uff10-\uff19\uff21-\uff3a\uff41-\uff5a";
const WORD = new RegExp(`[${SPACED}]+|[${UNSPACED}]+`, "g");
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`);

const termsByWord = new Map<string, readonly string[]>();

/** The terms of a text in order, with repeats and without stop words. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  const words = text.match(WORD) ?? [];
  for (let at = 0; at < words.length; at++) {
    const own = termsByWord.get(words[at]!) ?? wordTerms(words[at]!);
    for (let next = 0; next < own.length; next++) terms.push(own[next]!);
  }
  return terms;
}

/** Visits each term with the place of the word that gave it. */
export function eachTerm(text: string, visit: (term: string, start: number, end: number) => void): void {
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const end = index + word.length;
    (termsByWord.get(word) ?? wordTerms(word)).forEach((term, at) => {
      if (isUnspaced(word)) visit(term, index + at, Math.min(end, index + at + 2));
      else visit(term, index, end);
    });
  }
}

export function isUnspaced(word: string): boolean {
  return word.charCodeAt(0) >= 0x80 && STARTS_UNSPACED.test(word);
}

function wordTerms(word: string): readonly string[] {
  if (isUnspaced(word)) return pairsOf(word.normalize("NFKC"));
  const plain = withoutAccents(word.slice(0, WORD_CHARS));
  const lower = plain.toLowerCase();
  const parts = lower.slice(1) === plain.slice(1) ? [] : camelParts(plain);
  const terms: string[] = [];
  for (const part of parts.length > 1 ? [lower, ...parts] : [lower]) {
    if (part !== "" && !STOP_WORDS.has(part)) terms.push(stem(part));
  }
  if (termsByWord.size >= REMEMBERED_WORDS) termsByWord.clear();
  if (word.length <= WORD_CHARS) termsByWord.set(word, terms);
  return terms;
}

/** Overlapping pairs of characters stand in for words whose ends are not marked. */
function pairsOf(run: string): string[] {
  const pairs = [run.slice(0, 2)];
  for (let at = 1; at < run.length - 1; at++) pairs.push(run.slice(at, at + 2));
  return pairs;
}

function withoutAccents(word: string): string {
  if (Buffer.byteLength(word) === word.length) return word;
  return word
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|[^\p{L}\p{N}\p{M}]/gu, "")
    .slice(0, WORD_CHARS);
}

/** "parseHTTPHeader" gives "parse", "http" and "header"; "URLs" stays whole. */
function camelParts(word: string): string[] {
  return word
    .replace(/([a-z](?=[A-Z])|.(?=[A-Z][a-z]{2}))/g, "$1 ")
    .toLowerCase()
    .split(" ");
}
