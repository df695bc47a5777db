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

export interface Candidate {
  id: string;
  /** Its title and goal. */
  subject: string;
  /** Where it stopped, its next steps and its files. */
  rest: string;
}

export interface Continued {
  id: string;
  reason: string;
}

/** The last session comes first among the candidates. */
export function continuedSession(prompt: string, candidates: readonly Candidate[]): Continued | undefined {
  const cited = candidates.find(({ id }) => prompt.includes(shortSessionId(id)));
  if (cited) return { id: cited.id, reason: "the first prompt names this session" };

  const remainder = prompt.replace(CARRIES_ON, " ");
  const cued = remainder !== prompt;
  const filler = new Set(termsOf(FILLER));
  const terms = [...new Set(termsOf(remainder))].filter((term) => !filler.has(term));
  if (terms.length === 0)
    return cued && candidates[0]
      ? { id: candidates[0].id, reason: "the first prompt says to carry on" }
      : undefined;

  const [best, second] = candidates
    .map((candidate) => {
      const subject = new Set(termsOf(candidate.subject));
      const rest = new Set(termsOf(candidate.rest));
      const inSubject = terms.filter((term) => subject.has(term)).length;
      const inRest = terms.filter((term) => !subject.has(term) && rest.has(term)).length;
      return { id: candidate.id, inSubject, shared: inSubject + inRest, weight: 2 * inSubject + inRest };
    })
    .sort((a, b) => b.weight - a.weight);
  if (!best) return undefined;
  const share = best.shared / terms.length;
  const matches = cued
    ? share >= 0.5
    : share >= 0.6 &&
      best.shared >= 2 &&
      (best.inSubject >= 2 || best.shared >= 3) &&
      best.weight > (second?.weight ?? 0);
  return matches ? { id: best.id, reason: "the first prompt is on this session's subject" } : undefined;
}
