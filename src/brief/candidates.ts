/** The sentences that a brief may quote: the section that each belongs in, and how likely it is to matter. */
import type { StoredTurn } from "../base/turn";
import { oneLine } from "../base/wording";
import type { SectionName } from "./brief";
import {
  ABANDONS,
  CHANGES_COURSE,
  DECIDES,
  DEFERS,
  DOES_NOT_WORK,
  FILLER,
  INSISTS,
  LOOKS_AHEAD,
  MACHINE_MADE,
  NARRATES,
  OFFERS,
  REPORTS_FAILURE,
} from "./cues";
import { type Exchange, isRoutine } from "./exchanges";
import { type Sentence, sentencesOf } from "./sentences";

/** These bound the work, however long the session. */
const MAX_CANDIDATES = 1200;
const TURN_CHARS = 8000;
const WHOLE_PROMPT_CHARS = 320;
/** A longer prompt is mostly pasted, with the user's own words at its ends. */
const TYPED_PROMPT_CHARS = 1200;

/** Against 1 for a sentence in the reply that closes a turn. */
const WEIGHTS = {
  typed: 3,
  pasted: 0.5,
  midTurn: 0.45,
  plan: 0.45,
  summary: 0.35,
  lastReply: 1.4,
  opensReply: 2,
  opensHeading: 1.2,
  cued: 1.4,
  minor: 0.75,
  offer: 0.5,
  /** The share that the session's first turn loses against its last. */
  lateness: 0.7,
};

export interface Candidate extends Sentence {
  turn: StoredTurn;
  /** Its number among the turn's sentences. */
  index: number;
  step: number;
  section: SectionName;
  weight: number;
}

/** In the session's order. Where there are too many, the older part gives up all but its prompts. */
export function candidatesOf(exchanges: readonly Exchange[]): Candidate[] {
  const lastReply = exchanges.findLast((exchange) => exchange.closing)?.closing;
  const newestFirst: Candidate[][] = [];
  let count = 0;
  for (const exchange of exchanges.toReversed()) {
    const lateness = 1 - WEIGHTS.lateness + (WEIGHTS.lateness * exchange.step) / exchanges.length;
    const isLast = exchange.step === exchanges.length;
    for (const turn of [...(exchange.request ? [exchange.request] : []), ...exchange.turns].reverse()) {
      const share = turn.kind === "prompt" ? 1 : turn === exchange.closing ? 0.8 : 0.5;
      if (count > MAX_CANDIDATES * share) continue;
      const found =
        turn.kind === "prompt"
          ? promptCandidates(turn, exchange)
          : agentCandidates(turn, exchange, turn === lastReply && isLast);
      for (const candidate of found)
        candidate.weight *= turn.kind === "prompt" ? Math.sqrt(lateness) : lateness;
      newestFirst.push(found);
      count += found.length;
    }
  }
  return newestFirst.reverse().flat();
}

/** The start and the end of a long text. */
function endsOf(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const tail = text.slice(-maxChars / 4);
  return `${text.slice(0, maxChars * 0.75)}\n${tail.slice(tail.indexOf("\n") + 1)}`.toWellFormed();
}

function promptCandidates(turn: StoredTurn, { step, cutsIn }: Exchange): Candidate[] {
  if (isRoutine(turn)) return [];
  const sentences: Sentence[] =
    turn.text.length <= WHOLE_PROMPT_CHARS
      ? [{ text: oneLine(turn.text.replaceAll("`", ""), WHOLE_PROMPT_CHARS), place: 0, minor: false }]
      : sentencesOf(endsOf(turn.text, TURN_CHARS / 2));
  const isTyped = (index: number): boolean =>
    turn.text.length <= TYPED_PROMPT_CHARS || index < 2 || index === sentences.length - 1;
  const insists = sentences.some(
    ({ text }, index) => isTyped(index) && INSISTS.test(text) && !OFFERS.test(text),
  );
  const section =
    turn.detail || cutsIn || (insists && turn.text.length <= TYPED_PROMPT_CHARS) ? "instructions" : "course";
  return sentences.flatMap((sentence, index) => {
    const pasted = !isTyped(index) || (sentences.length > 1 && MACHINE_MADE.test(sentence.text));
    if (pasted && MACHINE_MADE.test(sentence.text) && !REPORTS_FAILURE.test(sentence.text)) return [];
    const weight =
      (pasted ? WEIGHTS.pasted : WEIGHTS.typed) * (INSISTS.test(sentence.text) ? WEIGHTS.cued : 1);
    return { ...sentence, turn, index, step, section, weight };
  });
}

function agentCandidates(turn: StoredTurn, exchange: Exchange, endsSession: boolean): Candidate[] {
  const turnWeight = weightOf(turn, exchange) * (endsSession ? WEIGHTS.lastReply : 1);
  if (turnWeight === 0) return [];
  const closes = turn === exchange.closing;
  const sentences = sentencesOf(endsOf(turn.text, TURN_CHARS).replace(FILLER, ""));
  return sentences.flatMap((sentence, index) => {
    const { text, place, minor } = sentence;
    const after = sentences[index + 1]?.text ?? "";
    const givesUp = DOES_NOT_WORK.test(text) && [text, after].some((part) => CHANGES_COURSE.test(part));
    const section =
      turn.kind !== "reply" ? "course" : givesUp ? "deadEnds" : sectionOf(sentence, closes, endsSession);
    const narrates = NARRATES.test(text) || (/[:：]$/.test(text) && text.length < (closes ? 50 : 100));
    if (narrates && section === "course") return [];
    let weight =
      turnWeight *
      (index === 0 ? WEIGHTS.opensReply : place === 0 ? WEIGHTS.opensHeading : 1) *
      (minor ? WEIGHTS.minor : 1);
    if (section !== "course" && section !== "state") weight *= WEIGHTS.cued;
    else if (OFFERS.test(text)) weight *= WEIGHTS.offer;
    // "Let me try another way" means something only with the sentence before it.
    const before = narrates && section === "deadEnds" ? sentences[index - 1]?.text : undefined;
    const whole = before ? `${oneLine(before, 180)} ${text}` : text;
    return { ...sentence, text: whole, turn, index, step: exchange.step, section, weight };
  });
}

function weightOf(turn: StoredTurn, exchange: Exchange): number {
  if (turn === exchange.closing) return 1;
  if (turn.kind === "reply") return WEIGHTS.midTurn;
  if (turn.kind === "plan") return WEIGHTS.plan;
  return turn.kind === "summary" ? WEIGHTS.summary : 0;
}

function sectionOf({ text, lead = "", minor }: Sentence, closes: boolean, endsSession: boolean): SectionName {
  if (ABANDONS.test(text) && !OFFERS.test(text)) return "deadEnds";
  if (endsSession)
    return OFFERS.test(text) || [text, lead].some((part) => LOOKS_AHEAD.test(part) || DEFERS.test(part))
      ? "next"
      : "state";
  if (closes && !minor && (DEFERS.test(text) || DEFERS.test(lead))) return "next";
  return DECIDES.test(text) || DECIDES.test(lead) ? "decisions" : "course";
}
