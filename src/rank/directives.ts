/** Finds what a user tells an agent to do or not to do, and when two wordings ask the same. */
import { ROUTINE } from "../brief/cues";
import { termsOf } from "./terms";

const SENTENCE_CHARS = 200;
/** Of a longer prompt, most is pasted. */
const PROMPT_CHARS = 1500;
/** Wordings that share a word need be less alike in meaning than those that share none. */
const ALIKE = { withSharedWord: 0.65, without: 0.8 };

const LEAD_IN =
  /^(?:(?:no|nope|ok|okay|yes|and|but|also|again|oh|please|pls|then|now|just|(?:can|could|would) you)\b[,.!:]? *)*/i;
const ORDERS =
  /^(?:don'?t|do not|never|always|stop|avoid|use|prefer|remember|make sure|be sure|ensure|keep|stick|run|write|add|update|put|follow|ask|answer|reply|respond|speak|skip|leave|only|bump|format|lint|commit (?:and|with|using)|no more)\b/i;
const RULES =
  /\b(?:(?:we|i|you|this (?:repo|project)|the (?:repo|project)) (?:should |must |only )?(?:always|never|uses?|prefer|don'?t use|do not use)|we(?:'re| are) (?:on|using)|i(?:'ve| already)? (?:told|asked) you|i said|you (?:forgot|keep|should|must|need to)|instead of|rather than|from now on|every time)\b|, not \w|\b(?:nunca|siempre|sempre|jamais|toujours|niemals|immer)\b|ないで|必ず|禁止|ではなく|使って|不要|必须|总是|하지 마|항상|никогда|всегда/i;
const REMINDS =
  /^(?:(?:do|does|did|should|have|has|are|is|any)\b.*\b(?:need\w*|forg[eo]t|remember|updat\w+|run|add\w*)|what about the|where are the)\b/i;
/** An order about one moment or one thing. */
const ONE_OFF = /\b(?:yet|for now|right now|this time|today|just this)\b|#\d|https?:|[{}<>]|\[redacted/i;

export interface Directive {
  text: string;
  vector: Int8Array;
}

export function directivesIn(prompt: string): string[] {
  if (prompt.length > PROMPT_CHARS) return [];
  const typed = prompt.replace(/```[^]*?(?:```|$)|<pasted_content[^]*?(?:<\/pasted_content>|$)/g, "\n");
  const sentences = typed.split(/(?<=[.!?;])\s+|\n|(?<=[。？！])/).map((sentence) => sentence.trim());
  return [...new Set(sentences.filter(isDirective))];
}

export function toBytes(vector: Float32Array): Int8Array {
  return Int8Array.from(vector, (value) => Math.round(value * 127));
}

/** How far above the bar two wordings are alike; negative when they ask different things. */
export function likeness(one: Directive, other: Directive): number {
  let product = 0;
  for (let at = 0; at < one.vector.length; at++) product += one.vector[at]! * other.vector[at]!;
  const cosine = product / 127 ** 2;
  if (cosine < ALIKE.withSharedWord) return -1;
  const words = objectOf(one.text);
  return (
    cosine -
    (objectOf(other.text).some((word) => words.includes(word)) ? ALIKE.withSharedWord : ALIKE.without)
  );
}

function isDirective(sentence: string): boolean {
  if (sentence.length > SENTENCE_CHARS || ROUTINE.test(sentence) || ONE_OFF.test(sentence)) return false;
  const core = sentence.replace(LEAD_IN, "");
  return (ORDERS.test(core) || RULES.test(core) || REMINDS.test(core)) && objectOf(sentence).length > 0;
}

/** Its terms but for the verb of the order. */
function objectOf(sentence: string): string[] {
  return termsOf(sentence.replace(LEAD_IN, "").replace(ORDERS, ""));
}
