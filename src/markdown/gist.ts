/** Chooses what is worth saying of each note: only what the model cannot tell from its name or has not been told. */
import { commonTerms } from "../rank/common-words";
import { termsOf } from "../rank/terms";
import { type Note, stemOf } from "./note";
import { plainText, proseLines } from "./sections";

export interface Gist {
  headings: string[];
  description: string;
  /** The words that set the note apart, best first. */
  keywords: string[];
}

/** A long note has shown its subject by then. */
const MAX_SAMPLE_CHARS = 4000;
/** Shared by a folder's notes. The more there are, the fewer keywords fit on a line, and the less is read to find them. */
const FOLDER_SAMPLE_CHARS = 80_000;
const SAMPLE_CHARS_PER_KEYWORD = 250;
const MAX_KEYWORDS = 8;
const MAX_WORD_CHARS = 30;
/** A description with fewer new terms than this repeats what the model knows. */
const MIN_NEW_SHARE = 0.5;

/** Of scripts that put spaces between words. Three letters say little, unless they are capitals or code. */
const WORD = /`?[A-Za-zÀ-ÖØ-öø-\u0dff][\wÀ-ÖØ-öø-\u0dff]{3,}|[A-Z][A-Z\d]{2}|`[a-z]{3}/g;

interface Word {
  shown: string;
  weight: number;
}

/** `told` holds, by a note's name, what the model has read about it. */
export function gistsOf(notes: readonly Note[], told: ReadonlyMap<string, string>): Gist[] {
  const sampleChars = Math.min(MAX_SAMPLE_CHARS, Math.ceil(FOLDER_SAMPLE_CHARS / notes.length));
  const keywordCount = Math.min(MAX_KEYWORDS, Math.ceil(sampleChars / SAMPLE_CHARS_PER_KEYWORD));
  const words = notes.map((note) => weighWords(note, sampleChars));
  const notesByWord = countHolders(words.map((note) => note.keys()));
  const headings = notes.map(topHeadings);
  const notesByHeading = countHolders(headings.map((all) => new Set(all.map((one) => one.toLowerCase()))));
  const headedNotes = headings.filter((all) => all.length > 0).length;
  const isBoilerplate = (heading: string): boolean => {
    const holders = notesByHeading.get(heading.toLowerCase())!;
    return holders > 1 && (holders === notes.length || holders >= Math.max(3, headedNotes / 2));
  };

  const commonFrom = Math.max(1, notes.length / 3);
  const everyday = new Set(commonTerms());

  return notes.map((note, at) => {
    const toldTerms = new Set(termsOf(told.get(note.name) ?? ""));
    const known = new Set([...termsOf(stemOf(note.name)), ...toldTerms]);
    const own = headings[at]!.filter(
      (heading) => !isBoilerplate(heading) && newShare(heading, toldTerms) > 0,
    );
    // A text much longer than the name must say more than the name does.
    const isNews = (text: string | undefined): text is string =>
      !!text &&
      newShare(text, toldTerms) >= MIN_NEW_SHARE &&
      (text.length > 2 * note.name.length || newShare(text, known) > 0);
    // Once the index has summed a note up, its title or opening line is no better summary.
    const untold = !told.has(note.name);
    const description =
      [note.description, untold ? note.title : undefined].find(isNews) ??
      (untold && own.length === 0 ? [openingLine(note)].find(isNews) : undefined);

    const rare: Word[] = [];
    words[at]!.forEach(({ shown, weight }, key) => {
      const holders = weight * specificity(shown) > 1 ? notesByWord.get(key)! : Infinity;
      if (holders > commonFrom) return;
      const rarity = Math.log((notes.length + 1) / holders);
      rare.push({ shown, weight: Math.sqrt(weight) * rarity * specificity(shown) });
    });
    rare.sort((a, b) => b.weight - a.weight);
    return {
      headings: own,
      description: description ?? "",
      keywords: chooseKeywords(rare, (term) => known.has(term) || everyday.has(term), keywordCount),
    };
  });
}

function newShare(text: string, old: ReadonlySet<string>): number {
  const terms = old.size === 0 ? [] : termsOf(text);
  return terms.length === 0 ? 1 : terms.filter((term) => !old.has(term)).length / terms.length;
}

/** The `##` headings, or the nearest thing that the note has. A lone `#` is its title. */
function topHeadings({ sections }: Note): string[] {
  const at = (level: number): string[] =>
    sections.flatMap((section) => (section.level === level && section.heading ? [section.heading] : []));
  const levels = [at(2), at(1).length > 1 ? at(1) : [], at(3)];
  return [...new Set(levels.find((headings) => headings.length > 0))];
}

function openingLine(note: Note): string | undefined {
  const text = note.sections.find((section) => section.hasContent);
  const lines = proseLines(text?.text.slice(0, MAX_SAMPLE_CHARS) ?? "").slice(text?.level ? 1 : 0);
  const line = lines.find((one) => /[^\s=|*_-]/.test(one));
  return line && plainText(line.replace(/^\s*[-*+>] /, ""));
}

/** A word weighs more each time that it is used, and most where the author sums the note up. */
function weighWords(note: Note, sampleChars: number): Map<string, Word> {
  const words = new Map<string, Word>();
  const weigh = (text: string, weight: number): void => {
    for (const found of text.slice(0, sampleChars).match(WORD) ?? []) {
      const isCode = found[0] === "`";
      const shown = isCode ? found.slice(1) : found;
      const key = shown.toLowerCase();
      const word = words.get(key);
      if (word) word.weight += isCode ? weight + 1 : weight;
      else if (shown.length <= MAX_WORD_CHARS)
        words.set(key, { shown, weight: isCode ? weight + 1 : weight });
    }
  };
  weigh(note.description ?? "", 2);
  // A link's words are another note's subject.
  weigh(note.body.slice(0, sampleChars).replace(/\[\[[^[\]]*\]\]|\]\([^()]*\)|\[redacted\]/g, " "), 1);
  return words;
}

/** A small folder cannot show which words are common in the language. Names and long words seldom are. */
function specificity(word: string): number {
  const tail = word.slice(1);
  if (tail !== tail.toLowerCase() || tail.includes("_"))
    return word === word.toUpperCase() && !tail.includes("_") ? 1 : 1.5;
  return word.endsWith("ly") && word === word.toLowerCase() ? 0 : Math.min(word.length, 9) / 9;
}

/** Only the best words are stemmed, because stemming them all would be most of a cold start's work. */
function chooseKeywords(ranked: readonly Word[], isIdle: (term: string) => boolean, count: number): string[] {
  const keywords = new Map<string, string>();
  for (const { shown } of ranked) {
    const [term] = termsOf(shown);
    if (term && !isIdle(term) && !keywords.has(term)) keywords.set(term, shown);
    if (keywords.size === count) break;
  }
  return [...keywords.values()];
}

function countHolders(holders: readonly Iterable<string>[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const keys of holders) for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
