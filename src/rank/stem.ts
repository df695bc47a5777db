/** English stemming after Porter (1980), for a lower-case word. Hooks index text, so it cannot be a package. */

const DERIVED: readonly (readonly [suffix: string, replacement: string])[] = [
  ["ational", "ate"],
  ["tional", "tion"],
  ["enci", "ence"],
  ["anci", "ance"],
  ["izer", "ize"],
  ["iser", "ize"],
  ["bli", "ble"],
  ["alli", "al"],
  ["entli", "ent"],
  ["eli", "e"],
  ["ousli", "ous"],
  ["ization", "ize"],
  ["isation", "ize"],
  ["ation", "ate"],
  ["ator", "ate"],
  ["iveness", "ive"],
  ["aliti", "al"],
  ["iviti", "ive"],
  ["biliti", "ble"],
  ["icate", "ic"],
  ["ative", ""],
  ["alize", "al"],
  ["iciti", "ic"],
  ["ical", "ic"],
  ["ful", ""],
  ["ness", ""],
];

const RESIDUAL = "al ance ence er ic able ible ant ement ment ent ion ism ate iti ous ive ize ise".split(" ");

export function stem(word: string): string {
  if (word.length < 3) return word;
  return dropFinalLetter(dropResidual(dropDerived(dropInflection(dropPlural(word)))));
}

function isVowel(word: string, at: number): boolean {
  const letter = word[at]!;
  return "aeiou".includes(letter) || (letter === "y" && at > 0 && !isVowel(word, at - 1));
}

/** How often a consonant follows a vowel in the first `length` letters. */
function measure(word: string, length: number): number {
  let count = 0;
  for (let at = 1; at < length; at++) if (isVowel(word, at - 1) && !isVowel(word, at)) count++;
  return count;
}

function hasVowel(word: string, length: number): boolean {
  for (let at = 0; at < length; at++) if (isVowel(word, at)) return true;
  return false;
}

/** Like "hop" and "fil", which need a final e to be told from "hope" and "file". */
function isShort(word: string): boolean {
  const last = word.length - 1;
  if (last < 2 || "wxy".includes(word[last]!) || measure(word, word.length) !== 1) return false;
  return !isVowel(word, last) && isVowel(word, last - 1) && !isVowel(word, last - 2);
}

function dropPlural(word: string): string {
  if (word.endsWith("sses") || word.endsWith("ies")) return word.slice(0, -2);
  return word.endsWith("s") && !word.endsWith("ss") ? word.slice(0, -1) : word;
}

function dropInflection(word: string): string {
  if (word.endsWith("eed")) return measure(word, word.length - 3) > 0 ? word.slice(0, -1) : word;
  const length = word.length - (word.endsWith("ing") ? 3 : word.endsWith("ed") ? 2 : 0);
  if (length === word.length || !hasVowel(word, length)) return word;
  const root = word.slice(0, length);
  if (["at", "bl", "iz", "is"].includes(root.slice(-2)) || isShort(root)) return `${root}e`;
  const doubled =
    length > 3 && root[length - 1] === root[length - 2] && !"aeioulsz".includes(root[length - 1]!);
  return doubled ? root.slice(0, -1) : root;
}

function dropDerived(word: string): string {
  let root = word.endsWith("y") && hasVowel(word, word.length - 1) ? `${word.slice(0, -1)}i` : word;
  for (const [suffix, replacement] of DERIVED) {
    if (root.endsWith(suffix) && measure(root, root.length - suffix.length) > 0) {
      root = root.slice(0, -suffix.length) + replacement;
    }
  }
  return root;
}

function dropResidual(word: string): string {
  const suffix = RESIDUAL.find((ending) => word.endsWith(ending));
  if (!suffix) return word;
  const length = word.length - suffix.length;
  if (measure(word, length) < 2 || (suffix === "ion" && !"st".includes(word[length - 1]!))) return word;
  return word.slice(0, length);
}

function dropFinalLetter(word: string): string {
  const root = word.slice(0, -1);
  if (word.endsWith("e")) return measure(word, root.length) > 0 && !isShort(root) ? root : word;
  return word.endsWith("ll") && measure(word, word.length) > 1 ? root : word;
}
