/** Picks the sentences that say most for their length, and least of what has been said. */
import { termsOf } from "../rank/terms";
import type { Candidate } from "./candidates";
import { introductionOf } from "./quoting";
import { weigh } from "./text-rank";

/** The number, the quotes and the line end that come with a turn's first sentence in a section. */
const LINE_CHARS = 7;
/** How much of a term's worth is left each time that it is used. */
const WORTH_LEFT = 0.4;
/** Added to every length, so that fragments do not win by being short. */
const FRAGMENT_CHARS = 25;
/** Each sentence taken from a turn makes its others this much less wanted. */
const CROWDING = 0.05;

/** `shown` is what the brief holds already. The result keeps the candidates' order. */
export function choose(candidates: readonly Candidate[], shown: string, budgetChars: number): Candidate[] {
  const { terms, rarity, centrality } = weigh([
    ...candidates.map(({ text, lead, place }) => termsOf(lead && place === 0 ? `${lead} ${text}` : text)),
    termsOf(shown),
  ]);
  // A term that a session keeps coming back to is its subject, so rarity counts only mildly here.
  const worth = rarity.map(Math.sqrt);
  const cover = (row: number): void => terms[row]!.forEach((term) => (worth[term]! *= WORTH_LEFT));
  cover(candidates.length);

  const opened = new Set<string>();
  const lineKey = ({ turn, section }: Candidate): string => `${turn.id} ${section}`;
  const leadKey = (candidate: Candidate): string => `${lineKey(candidate)} ${candidate.lead}`;
  const costOf = (candidate: Candidate): number =>
    candidate.text.length +
    (opened.has(lineKey(candidate)) ? " … ".length : 0) +
    (opened.has(lineKey(candidate)) ? 0 : LINE_CHARS + introductionOf(candidate.turn).length) +
    (candidate.lead && !opened.has(leadKey(candidate)) ? candidate.lead.length + 2 : 0);

  const merit = candidates.map(({ weight, text, lead, place }, row) => {
    const chars = text.length + (place === 0 ? (lead?.length ?? 0) : 0);
    return (weight * Math.sqrt(centrality[row]!)) / (chars + FRAGMENT_CHARS);
  });
  const takenOfTurn = new Map<number, number>();
  const gainOf = (row: number): number =>
    (merit[row]! * terms[row]!.reduce((sum, term) => sum + worth[term]!, 0)) /
    (1 + CROWDING * (takenOfTurn.get(candidates[row]!.turn.id) ?? 0));

  // Gains only fall, so one that still leads after being worked out again is the best.
  const gains = candidates.map((_, row) => gainOf(row));
  const chosen = new Set<number>();
  const said = new Set<string>();
  let leftChars = budgetChars;
  for (let row = bestOf(gains); row >= 0 && leftChars > 20; row = bestOf(gains)) {
    const candidate = candidates[row]!;
    const gain = gainOf(row);
    if (costOf(candidate) > leftChars || said.has(candidate.text)) gains[row] = 0;
    else if (gain < gains[row]!) gains[row] = gain;
    else {
      leftChars -= costOf(candidate);
      opened.add(lineKey(candidate)).add(leadKey(candidate));
      takenOfTurn.set(candidate.turn.id, (takenOfTurn.get(candidate.turn.id) ?? 0) + 1);
      said.add(candidate.text);
      chosen.add(row);
      cover(row);
      gains[row] = 0;
    }
  }
  return candidates.filter((_, row) => chosen.has(row));
}

function bestOf(gains: readonly number[]): number {
  let best = -1;
  let bestGain = 0;
  for (let row = 0; row < gains.length; row++) {
    if (gains[row]! <= bestGain) continue;
    best = row;
    bestGain = gains[row]!;
  }
  return best;
}
