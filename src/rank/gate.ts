/** When to speak at a prompt. docs/benchmarks.md tells how the weights were fitted. */
import type { Evidence } from "../base/passage";

const BY_WORDS = { amount: 1.5, share: 13, size: 0.9, excess: -3, cosine: 0, unlike: 0, bias: -11.2 };
const BY_MEANING = { amount: 1.4, share: 7, size: 0.85, excess: -3.5, cosine: 5.5, unlike: -22, bias: -10.2 };

/** A few words match by chance; past this many, more do not make a match surer. */
const ENOUGH_WORDS = 8;
/** Past this many, some source holds many of them whatever the subject is. */
const MANY_WORDS = 11;
/** A prompt of more words than this that is about a source comes this near to it in meaning. */
const LONG = { words: 6, cosine: 0.55 };

export function signalsOf({ amount, share, size, cosine }: Evidence): typeof BY_WORDS {
  return {
    amount: Math.log(amount + 0.15),
    share,
    size: Math.min(size, ENOUGH_WORDS),
    excess: Math.log(Math.max(1, size / MANY_WORDS)),
    cosine: cosine ?? 0,
    unlike: Math.max(0, LONG.cosine - (cosine ?? 1)) * Math.log(Math.max(1, size / LONG.words)),
    bias: 1,
  };
}

/** The log odds that a source bears on the prompt: above 0, it is worth saying. */
export function bearingOdds(evidence: Evidence): number {
  const weights = evidence.cosine === undefined ? BY_WORDS : BY_MEANING;
  const signals = signalsOf(evidence);
  const names = Object.keys(weights) as (keyof typeof weights)[];
  return names.reduce((odds, name) => odds + weights[name] * signals[name], 0);
}
