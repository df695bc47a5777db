/** Matches that are alike in words and yet help nobody. */
import { NARRATES, REPORTS_FAILURE } from "../brief/cues";
import { termsOf } from "./terms";

const CHORE_TERMS = 10;
const BARE_TERMS = 3;
const NUMBERED = /(?:#|\/(?:pull|issues|merge_requests)\/|\b(?:PR|MR|issue) ?)(\d+)/gi;
const ASKS = /\b(?:why|how|which|where|what (?:did|was|were))\b/i;

/** A review of one pull request says nothing of another, and a bare "review #12" is about nothing but #12. */
export function isOfAnotherTicket(prompt: string, text: string): boolean {
  const numbersIn = (words: string): string[] =>
    Array.from(words.matchAll(NUMBERED), ([, number]) => number!);
  const asked = numbersIn(prompt);
  if (asked.length === 0) return false;
  const told = numbersIn(text);
  if (told.some((number) => asked.includes(number))) return false;
  const terms = choreTerms(prompt);
  return terms !== undefined && (told.length > 0 || terms.length <= BARE_TERMS);
}

/** Without the numbers and links that differ each time. A question or a fault that keeps coming back is no chore. */
export function choreTerms(prompt: string): string[] | undefined {
  const terms = [...new Set(termsOf(prompt.slice(0, 300).replace(/https?:\S+/g, "")))].filter(
    (term) => !/\d/.test(term),
  );
  return terms.length > CHORE_TERMS || ASKS.test(prompt) || REPORTS_FAILURE.test(prompt) ? undefined : terms;
}

export function isSameChore(terms: readonly string[], prompt: string): boolean {
  const other = choreTerms(prompt) ?? [];
  const shared = terms.filter((term) => other.includes(term)).length;
  return shared * 3 >= Math.max(terms.length, other.length) * 2;
}

/** Without the lines in which an agent only says what it is about to do. */
export function withoutNarration(text: string): string {
  const narrates = (line: string): boolean =>
    line.length < 160 && NARRATES.test(line.replace(/^\[agent\] /, ""));
  const lines = text.split("\n");
  // The speaker's mark stays, for the lines that follow.
  return lines
    .map((line) => (narrates(line) ? (line.startsWith("[agent] ") ? "[agent]" : "") : line))
    .join("\n")
    .replace(/\[agent\]\n+/g, "[agent] ")
    .replace(/\s*\[agent\] ?$/, "")
    .trim();
}
