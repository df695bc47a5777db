/** Tells whether a session's first prompt carries an earlier session on. */
import { shortSessionId } from "../base/short-id";
import { termsOf } from "./terms";

const CARRIES_ON =
  /\b(?:continu(?:e[rz]?|ing|a|ar)|carry(?:ing)? on|keep (?:going|working)|go on|proceed|resume|pick(?:ing)? (?:it |this |things )?(?:back )?up|(?:where|what) (?:were|was|did) (?:we|i)|left off|back to|finish(?: up| off)?|what'?s (?:next|left)|next steps?|weiter(?:machen)?|sigue|reprends)\b|続き|続けて|再開|继续|接着|계속|이어서|продолж[а-я]*/gi;

/** Words that go with "carry on" and name no subject. */
const FILLER =
  "ok okay yes please pls hi hey good morning now right so thanks work working job task session last previous earlier " +
  "yesterday time left leave off stop stopped doing started thing things plan remaining rest todo go ahead want " +
  "like help need get got up out back next step remind from お願いします ください から 前回の 吧";

/** How much of the prompt a session must account for, the rarer words counting for more. */
const SHARE = { cued: 0.4, uncued: 0.7 };

export interface Candidate {
  id: string;
  /** Its title and goal. */
  subject: string;
  /** Its next steps and its files. */
  rest: string;
}

export interface Continued {
  id: string;
  reason: string;
}

/** The last session comes first among the candidates. */
export function continuedSession(
  prompt: string,
  candidates: readonly Candidate[],
  rarityOf: (term: string) => number,
): Continued | undefined {
  const cited = candidates.find(({ id }) => prompt.includes(shortSessionId(id)));
  if (cited) return { id: cited.id, reason: "the first prompt names this session" };

  const filler = new Set(termsOf(FILLER));
  // After words of its own, "resume" or "continue" is more likely the name of a feature.
  const cueAt = prompt.search(CARRIES_ON);
  const cued =
    cueAt >= 0 && termsOf(prompt.slice(0, cueAt)).every((term) => filler.has(term) || term > "\u3000");
  const remainder = cued ? prompt.replace(CARRIES_ON, " ") : prompt;
  const terms = [...new Set(termsOf(remainder))].filter((term) => !filler.has(term));
  if (terms.length === 0)
    return cued && candidates[0]
      ? { id: candidates[0].id, reason: "the first prompt says to carry on" }
      : undefined;

  const rarities = new Map(terms.map((term) => [term, rarityOf(term)]));
  const weigh = (some: readonly string[]): number => some.reduce((sum, term) => sum + rarities.get(term)!, 0);
  const [best, second] = candidates
    .map(({ id, subject, rest }) => {
      const [ofSubject, ofRest] = [new Set(termsOf(subject)), new Set(termsOf(rest))];
      const named = terms.filter((term) => ofSubject.has(term));
      const shared = terms.filter((term) => ofSubject.has(term) || ofRest.has(term));
      return { id, named, shared, weight: weigh(named) + weigh(shared) };
    })
    .sort((a, b) => b.weight - a.weight);
  if (!best) return undefined;
  const share = weigh(best.shared) / weigh(terms);
  const enough = best.named.length >= 2 || best.shared.length >= 3;
  const matches = cued
    ? share >= SHARE.cued
    : share >= SHARE.uncued && enough && best.weight > (second?.weight ?? 0);
  return matches ? { id: best.id, reason: "the first prompt is on this session's subject" } : undefined;
}
