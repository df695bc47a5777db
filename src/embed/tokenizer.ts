/**
 * BERT's WordPiece. The library's tokenizer builds maps of the whole vocabulary, which takes longer than
 * loading the model; this one bisects the sorted text of it. A test holds the two to the same output.
 */
import { lookUp } from "./sorted-lines";

const UNKNOWN = 100;
const START = 101;
const END = 102;
const MAX_WORD_CHARS = 100;

/** Punctuation marks and Chinese characters are each a word of their own. */
const ALONE = String.raw`\p{P}!-\/:-@\[-\x60{-~\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff`;
const WORD = new RegExp(String.raw`[^\s${ALONE}]+|[${ALONE}]`, "gu");
const IGNORED = /(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\ufffd]/gu;

/** Turns the model's `vocab.txt` into lines of `piece id`, sorted by piece. */
export function sortVocabulary(published: string): string {
  const lines = published.trimEnd().split("\n");
  return `${lines
    .map((piece, id) => `${piece} ${id}`)
    .sort()
    .join("\n")}\n`;
}

export function tokenize(vocabulary: string, text: string, maxTokens: number): number[] {
  const plain = text
    .replace(IGNORED, "")
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{Mn}/gu, "");
  const ids = [START];
  for (const [word] of plain.matchAll(WORD)) {
    if (ids.length >= maxTokens) break;
    ids.push(...piecesOf(vocabulary, word));
  }
  return [...ids.slice(0, maxTokens - 1), END];
}

/** Takes the longest known piece from the front, again and again. */
function piecesOf(vocabulary: string, word: string): number[] {
  if (word.length > MAX_WORD_CHARS) return [UNKNOWN];
  const ids: number[] = [];
  for (let start = 0, end = word.length; start < word.length;) {
    if (end === start) return [UNKNOWN];
    const id = lookUp(vocabulary, (start > 0 ? "##" : "") + word.slice(start, end));
    if (id === undefined) {
      end--;
    } else {
      ids.push(Number(id));
      [start, end] = [end, word.length];
    }
  }
  return ids;
}
