import { termsOf } from "../rank/terms";
import type { Note } from "./note";

export interface Duplicate<Item> {
  notes: [Item, Item];
  /** The cosine of their terms, each weighed by its rarity. */
  likeness: number;
}

const MIN_LIKENESS = 0.6;
const MIN_TERMS = 5;

/** The pairs of notes that say much the same, most alike first. Each note is paired with its nearest earlier one. */
export function nearDuplicates<Item extends Note>(notes: readonly Item[]): Duplicate<Item>[] {
  const terms = notes.map((note) => new Set(termsOf(note.body)));
  const holders = new Map<string, number[]>();
  for (const [at, own] of terms.entries()) for (const term of own) holders.getOrInsert(term, []).push(at);
  const weight = (term: string): number =>
    Math.log(1 + notes.length / Math.max(2, holders.get(term)!.length)) ** 2;
  const lengths = terms.map((own) => Math.sqrt(own.values().reduce((sum, term) => sum + weight(term), 0)));

  const pairs: Duplicate<Item>[] = [];
  for (const [at, own] of terms.entries()) {
    if (own.size < MIN_TERMS) continue;
    const shared = new Float64Array(at);
    for (const term of own) {
      const added = weight(term);
      for (const other of holders.get(term)!) {
        if (other >= at) break;
        shared[other]! += added;
      }
    }
    let best: Duplicate<Item> | undefined;
    for (let other = 0; other < at; other++) {
      const likeness = shared[other]! / (lengths[at]! * lengths[other]!);
      if (likeness > (best?.likeness ?? MIN_LIKENESS))
        best = { notes: [notes[other]!, notes[at]!], likeness };
    }
    if (best) pairs.push(best);
  }
  return pairs.sort((a, b) => b.likeness - a.likeness);
}
