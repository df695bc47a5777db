/** Groups a session's turns by the request that led to them. */
import type { StoredTurn } from "../base/turn";
import { ROUTINE } from "./cues";

export interface Exchange {
  /** From 1. */
  step: number;
  /** Absent when the session opens with something else, such as a summary. */
  request?: StoredTurn;
  /** What followed the request. */
  turns: StoredTurn[];
  /** The last reply, unless work went on after it. */
  closing?: StoredTurn;
  /** The user cut into changes, or refused something, to make this request. */
  cutsIn: boolean;
}

export function exchangesOf(turns: readonly StoredTurn[]): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const turn of turns) {
    let current = exchanges.at(-1);
    if (!current || turn.kind === "prompt") {
      const before = current?.turns.at(-1);
      const stopsWork = current?.turns.some(({ kind, outcome }) => kind === "edit" || outcome === "refused");
      const cutsIn = Boolean(stopsWork) && (before?.kind === "interrupt" || before?.outcome === "refused");
      current = { step: exchanges.length + 1, turns: [], cutsIn };
      exchanges.push(current);
    }
    if (turn.kind === "prompt") current.request = turn;
    else current.turns.push(turn);
    if (turn.kind === "reply") current.closing = turn;
    else if (turn.kind === "edit" || turn.kind === "command") current.closing = undefined;
  }
  return exchanges;
}

export function isRoutine(prompt: StoredTurn): boolean {
  return !prompt.detail && prompt.text.length < 60 && ROUTINE.test(prompt.text.trim());
}

/** The files that the turns changed, latest first. */
export function editedFiles(turns: readonly StoredTurn[]): string[] {
  return [...new Set(turns.flatMap((turn) => (turn.kind === "edit" ? [turn.text] : [])).reverse())];
}
