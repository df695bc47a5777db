/** Puts chosen sentences back together, showing who said them and where something is left out. */
import type { StoredTurn } from "../base/turn";
import { oneLine } from "../base/wording";
import type { Lines } from "./brief";
import type { Candidate } from "./candidates";

const QUESTION_CHARS = 110;

/** One line for what each turn gives to each section. */
export function quotedLines(chosen: readonly Candidate[]): Lines {
  const lines: Lines = {};
  for (const group of Map.groupBy(chosen, ({ turn, section }) => `${turn.id} ${section}`).values()) {
    const { turn, section, step } = group[0]!;
    const words = turn.kind === "prompt" ? `"${joined(group)}"` : joined(group);
    (lines[section] ??= []).push({ text: introductionOf(turn) + words, turnId: turn.id, step });
  }
  return lines;
}

export function introductionOf({ kind, detail }: StoredTurn): string {
  if (kind === "prompt") return detail ? `${oneLine(detail, QUESTION_CHARS)} → ` : "";
  return kind === "plan" ? "Plan: " : kind === "summary" ? "Earlier summary: " : "";
}

function joined(sentences: readonly Candidate[]): string {
  let text = "";
  for (const [at, sentence] of sentences.entries()) {
    const before = sentences[at - 1];
    const newLead = sentence.lead !== before?.lead;
    if (before && sentence.index > before.index + 1) text += " … ";
    else if (before) text += /[.!?:。！？…]$/.test(text) ? " " : newLead ? ". " : "; ";
    text += newLead && sentence.lead ? `${sentence.lead}: ${sentence.text}` : sentence.text;
  }
  return text;
}
