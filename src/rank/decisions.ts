/** Tells when a later passage decides the same point as an earlier one. */
import { termsOf } from "./terms";

const SENTENCE_CHARS = 300;
/** A clause with more terms than this describes work; a decision is short. */
const MAX_TERMS = 9;

const DECIDES =
  /\b(?:decided(?: to| on)?|decision(?: is)?|chose|picked|settled on|agreed (?:to|on)|(?:go|going|went|stick|sticking) with|(?:we|we'll|let's|will|always|never) (?:now )?(?:use|keep|store)|we're using|is (?:now )?set to)\b|^(?:\[\w+\] )?(?:use|keep|set|don't use) |採用|方針|决定|采用/i;
const REVERSES =
  /\b(?:instead|no longer|any ?more|switch(?:ed|ing)? (?=(?:\S+ ){0,5}(?:from|to) )|replac(?:ed|ing)|reverted|(?:mov|migrat|chang)(?:ed|ing) (?=(?:\S+ ){0,5}(?:from|to|off) )|dropp(?:ed|ing)|abandoned|stop(?:ped)? using|after all|from now on|changed (?:my|our) mind)|, not |代わりに|変更|やめ|改用|改为|不再/i;
const REASON = /(?:\b(?:because|since|given|so that|which|as it)\b|[(;—]| - ).*/i;
/** Tables, code and headings. */
const NOT_PROSE = /^[|#/]|[{}=]|\?$/;

export interface Decision {
  terms: string[];
  /** How many of them another sentence needs in order to be on the same point. */
  needed: number;
}

/** The sentence of a passage that decides something and has most to do with the query. */
export function decisionIn(text: string, queryTerms: readonly string[]): Decision | undefined {
  const relevance = (sentence: string): number =>
    termsOf(sentence).filter((term) => queryTerms.includes(term)).length;
  const [best] = decisionsIn(text)
    .filter(({ sentence }) => relevance(sentence) > 0)
    .sort((a, b) => relevance(b.sentence) - relevance(a.sentence));
  return best && { terms: best.terms, needed: Math.max(2, Math.ceil(best.terms.length / 2)) };
}

/** Whether a text decides the same point in another way. Saying the same again is no news. */
export function reopens(text: string, { terms, needed }: Decision): boolean {
  return decisionsIn(text).some((later) => {
    const shared = terms.filter((term) => later.terms.includes(term)).length;
    const repeats =
      shared === terms.length && (!REVERSES.test(later.sentence) || shared === later.terms.length);
    return shared >= needed && shared * 5 >= later.terms.length * 2 && !repeats;
  });
}

function decisionsIn(text: string): { sentence: string; terms: string[] }[] {
  return text
    .split(/(?<=[.!?])\s+|[\n。]/)
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence.length <= SENTENCE_CHARS && !NOT_PROSE.test(sentence))
    .filter((sentence) => DECIDES.test(sentence) || REVERSES.test(sentence))
    .map((sentence) => {
      const point = sentence
        .replace(REASON, "")
        .replace(DECIDES, " ")
        .replace(/^\[\w+\]|\bus(?:e|ing)\b/gi, " ");
      return { sentence, terms: [...new Set(termsOf(point))] };
    })
    .filter(({ terms }) => terms.length >= 2 && terms.length <= MAX_TERMS);
}
