/** English stemming after Porter (1980), for a lower-case word. Hooks index text, so it cannot be a package. */

const DERIVED: Record<string, string> = {
  ational: "ate",
  tional: "tion",
  enci: "ence",
  anci: "ance",
  izer: "ize",
  iser: "ize",
  bli: "ble",
  alli: "al",
  entli: "ent",
  eli: "e",
  ousli: "ous",
  ization: "ize",
  isation: "ize",
  ation: "ate",
  ator: "ate",
  iveness: "ive",
  aliti: "al",
  iviti: "ive",
  biliti: "ble",
  icate: "ic",
  ative: "",
  alize: "al",
  iciti: "ic",
  ical: "ic",
  ful: "",
  ness: "",
};
const DERIVED_ENDING = new RegExp(`(?:${Object.keys(DERIVED).join("|")})$`);
const RESIDUAL_ENDING =
  /(?:al|[ae]nce|er|ic|[ai]ble|ant|e?ment|ent|(?<=[st])ion|ism|ate|iti|ous|ive|i[sz]e)$/;
const VOWEL = /[aeiou]|[^aeiou]y/;
const SYLLABLE = /(?:[aeiou]|(?<=[^aeiou])y)[^aeiou]/g;

export function stem(word: string): string {
  if (word.length < 3) return word;
  const plain = dropInflection(dropPlural(word));
  const root = plain.endsWith("y") && VOWEL.test(plain.slice(0, -1)) ? `${plain.slice(0, -1)}i` : plain;
  return dropFinalLetter(root.length < 5 ? root : dropResidual(dropDerived(root)));
}

/** How often a consonant follows a vowel. */
function measure(word: string): number {
  return word.match(SYLLABLE)?.length ?? 0;
}

/** Like "hop" and "fil", which need a final e to be told from "hope" and "file". */
function isShort(word: string): boolean {
  return /^[^aeiou]+[aeiouy][^aeiouwxy]$/.test(word);
}

function dropPlural(word: string): string {
  if (!word.endsWith("s")) return word;
  if (word.endsWith("sses") || word.endsWith("ies")) return word.slice(0, -2);
  return word.endsWith("ss") ? word : word.slice(0, -1);
}

function dropInflection(word: string): string {
  const length = word.length - (word.endsWith("ing") ? 3 : word.endsWith("ed") ? 2 : 0);
  if (length === word.length) return word;
  if (word.endsWith("eed")) return measure(word.slice(0, -3)) > 0 ? word.slice(0, -1) : word;
  const root = word.slice(0, length);
  if (!VOWEL.test(root)) return word;
  if (["at", "bl", "iz", "is"].includes(root.slice(-2)) || isShort(root)) return `${root}e`;
  const doubled =
    length > 3 && root[length - 1] === root[length - 2] && !"aeioulsz".includes(root[length - 1]!);
  return doubled ? root.slice(0, -1) : root;
}

function dropDerived(word: string): string {
  const at = word.search(DERIVED_ENDING);
  if (at < 0 || measure(word.slice(0, at)) === 0) return word;
  return dropDerived(word.slice(0, at) + DERIVED[word.slice(at)]);
}

function dropResidual(word: string): string {
  const at = word.search(RESIDUAL_ENDING);
  return at > 0 && measure(word.slice(0, at)) > 1 ? word.slice(0, at) : word;
}

function dropFinalLetter(word: string): string {
  if (word.endsWith("ll")) return measure(word) > 1 ? word.slice(0, -1) : word;
  if (!word.endsWith("e")) return word;
  const root = word.slice(0, -1);
  return measure(root) > 0 && !isShort(root) ? root : word;
}
