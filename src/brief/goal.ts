/** What a session set out to do, and what it was last asked. */
import type { StoredTurn } from "../base/turn";
import { oneLine } from "../base/wording";
import { termsOf } from "../rank/terms";
import type { Line } from "./brief";
import { MACHINE_MADE } from "./cues";
import { type Exchange, isRoutine } from "./exchanges";
import { sentencesOf } from "./sentences";

const GOAL_CHARS = 420;
const LATEST_CHARS = 260;
const JOB_TERMS = 3;

export function goalLines(exchanges: readonly Exchange[]): Line[] {
  const asks = exchanges.flatMap(({ request, turns, step }) => {
    const typed = request && !request.detail && !isRoutine(request) ? [request] : [];
    const plans = turns.filter(
      (turn) => turn.kind === "plan" && (turn.outcome === "ok" || typed.length === 0),
    );
    return [...typed, ...plans].map((turn) => ({ turn, step }));
  });
  const telling = asks.filter(({ turn }) => statesJob(turn));
  const first = telling[0] ?? asks[0];
  const latest = telling.at(-1) ?? first;
  if (!first || !latest) return fallback(exchanges);

  const lines = [{ text: askText(first.turn, GOAL_CHARS), turnId: first.turn.id, step: first.step }];
  if (latest !== first)
    lines.push({
      text: `Latest: ${askText(latest.turn, LATEST_CHARS)}`,
      turnId: latest.turn.id,
      step: latest.step,
    });
  return lines;
}

/** A short remark, or an order to commit, leans on what came before it. */
function statesJob({ text }: StoredTurn): boolean {
  return (
    termsOf(text.slice(0, 300)).length >= JOB_TERMS && !/^(?:\w+,? )?(?:commit|push)\b.{0,60}$/i.test(text)
  );
}

function fallback(exchanges: readonly Exchange[]): Line[] {
  const [first] = exchanges;
  const opening =
    first?.request ?? first?.turns.find((turn) => turn.kind === "summary") ?? exchanges[1]?.request;
  return opening ? [{ text: askText(opening, GOAL_CHARS), turnId: opening.id, step: 1 }] : [];
}

export function titleOf(markdown: string): string {
  return oneLine(/^#+ +(?:Plan: *)?(.+)/.exec(markdown)?.[1]?.replaceAll("`", "") ?? "", 120);
}

function askText(turn: StoredTurn, maxChars: number): string {
  if (turn.kind === "prompt") return quote(turn.text, maxChars);
  const title = titleOf(turn.text);
  let text = `${turn.kind === "plan" ? "Plan" : "Earlier summary"}:${title ? ` ${title}.` : ""}`;
  for (const sentence of sentencesOf(turn.text.slice(0, 2000)).slice(0, 3)) {
    if (text.length + sentence.text.length >= maxChars) break;
    text += ` ${sentence.text}`;
  }
  return text;
}

/** The user's words. A long prompt keeps its last line too, where the question follows a paste. */
export function quote(prompt: string, maxChars: number): string {
  const text = prompt.replaceAll("`", "").trim();
  const lastLine = text.slice(text.lastIndexOf("\n") + 1);
  if (text.length <= maxChars || lastLine === text || MACHINE_MADE.test(lastLine.trim()))
    return `"${oneLine(text, maxChars)}"`;
  const end = oneLine(lastLine, Math.floor(maxChars / 3));
  return `"${oneLine(text.slice(0, -lastLine.length), maxChars - end.length)} ${end}"`;
}
