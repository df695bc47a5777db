/** Tells when a later passage speaks to the same point as an earlier decision. */
import { termsOf } from "./terms";

const MAX_TERMS = 12;
const SENTENCE_CHARS = 300;

const DECIDES =
  /\b(?:decid\w+|decision|cho(?:se|sen?|ose)|pick(?:ed)?|settled?|agreed?|go(?:ing)? with|went with|stick(?:ing)? with|(?:we|we'll|let's|will|should|always|never|don't) (?:use|keep|store|set)|we're using|is set to)\b|^(?:use|keep|set) |採用|方針|决定|采用/i;
const REVERSES =
  /\b(?:instead|rather than|no longer|any ?more|switch(?:ed|ing)?|replac(?:ed?|ing)|revert(?:ed|ing)?|(?:mov|migrat|chang)(?:ed?|ing) (?:\S+ ){0,5}(?:from|to|off)|drop(?:ped|ping)?|abandon\w*|stop(?:ped)? using|after all|from now on|changed (?:my|our) mind)\b|, not |代わりに|変更|やめ|改用|改为|不再/i;

export interface Decision {
  terms: string[];
  /** How many of them another sentence needs in order to be on the same point. */
  needed: number;
}

/** The sentence of a passage that decides something and has most to do with the query. */
export function decisionIn(text: string, queryTerms: readonly string[]): Decision | undefined {
  const relevance = (terms: readonly string[]): number =>
    terms.filter((term) => queryTerms.includes(term)).length;
  const [terms] = sentencesOf(text)
    .filter((sentence) => DECIDES.test(sentence) || REVERSES.test(sentence))
    .map((sentence) => subjectOf(sentence).slice(0, MAX_TERMS))
    .filter((one) => one.length >= 2 && relevance(one) > 0)
    .sort((a, b) => relevance(b) - relevance(a));
  return terms && { terms, needed: Math.max(2, Math.ceil(terms.length * 0.4)) };
}

/** Whether a text decides the same point in other words. Saying the same again is no news. */
export function reopens(text: string, { terms, needed }: Decision): boolean {
  return sentencesOf(text).some((sentence) => {
    const reverses = REVERSES.test(sentence);
    if (!reverses && !DECIDES.test(sentence)) return false;
    const subject = subjectOf(sentence);
    const shared = terms.filter((term) => subject.includes(term)).length;
    const repeats = shared === terms.length && (!reverses || shared === subject.length);
    return shared >= needed && !repeats;
  });
}

function subjectOf(sentence: string): string[] {
  return [...new Set(termsOf(sentence.replace(DECIDES, " ").replace(/\bus(?:e|ing)\b/i, " ")))];
}

function sentencesOf(text: string): string[] {
  return text
    .split(/(?<=[.!?])\s+|[\n。]/)
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence.length <= SENTENCE_CHARS && !sentence.endsWith("?"));
}
