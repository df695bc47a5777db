/** The index holds whole words, so a search that runs while someone types must guess the rest of the last. */
import type { Kind } from "../../base/passage";
import { termsOf } from "../../rank/terms";
import { loadPassages } from "../../store/passages";
import { passagesWithTerms } from "../../store/term-starts";
import type { App } from "../app";
import { allShelves, projectShelves } from "./scope";

const FEWEST_LETTERS = 3;
/** What is typed may already be longer than the word's stem, by about this much. */
const LONGEST_ENDING = 5;
const OCCURRENCES_READ = 2000;
const PASSAGES_READ = 20;
/** The index also holds each part of a name in camel case. */
const WORDS_AND_PARTS = [/\p{L}+/gu, /\p{Lu}?\p{Ll}+/gu];
const LAST_WORD = new RegExp(`(?<![\\p{L}\\p{N}])\\p{L}{${FEWEST_LETTERS},40}$`, "u");

/** Gives the query as it is when its last word is followed by anything, is stored as it stands, or starts no other. */
export async function completeQuery(
  app: App,
  query: string,
  within: { all: boolean; kinds?: readonly Kind[] },
): Promise<string> {
  const typed = LAST_WORD.exec(query)?.[0];
  const start = typed?.toLowerCase() ?? "";
  const [term] = termsOf(start);
  if (!typed || !term) return query;
  const shelves = within.all ? allShelves(app, within.kinds) : await projectShelves(app, within.kinds);
  const holding = (first: string, last: string, limit: number): number[] =>
    passagesWithTerms(app.db, shelves, first, last, limit);
  if (holding(term, term, 1).length > 0) return query;

  const stems = Array.from({ length: LONGEST_ENDING }, (_, cut) => start.slice(0, -1 - cut)).filter(
    (stem) => stem.length >= FEWEST_LETTERS,
  );
  const longer = holding(start, `${start}\uffff`, OCCURRENCES_READ);
  const step = Math.ceil(longer.length / PASSAGES_READ);
  const ids = [
    ...longer.filter((_, at) => at % step === 0),
    ...stems.flatMap((stem) => holding(stem, stem, PASSAGES_READ)),
  ];
  const words = loadPassages(app.db, [...new Set(ids)])
    .flatMap(({ text }) => WORDS_AND_PARTS.flatMap((pattern) => text.match(pattern) ?? []))
    .map((word) => word.toLowerCase())
    .filter((word) => word.startsWith(start));
  const [commonest] = [...Map.groupBy(words, (word) => word).values()].sort((a, b) => b.length - a.length);
  return query + (commonest?.[0]!.slice(start.length) ?? "");
}
