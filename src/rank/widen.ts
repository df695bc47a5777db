/** Fills a short passage of a session with the exchange around it, because a question's answer comes after it. */
import type { Passage } from "../base/passage";
import { type Redacted, reshape } from "../base/redacted";
import { withoutNarration } from "./chores";
import { PASSAGE_CHARS } from "./cut";

/** A shorter piece of a neighbour tells nothing. */
const LEAST_PIECE_CHARS = 120;

/**
 * `neighbour` gives the passage said after or before the last one that it gave on that side. Those that only say
 * what the agent is about to do are passed over, or they would take the room of the answer.
 */
export function widen(
  passage: Passage,
  neighbour: (step: -1 | 1) => Passage | undefined,
): { text: Redacted; wholeIds: number[] } {
  const next = (step: -1 | 1): Passage | undefined => {
    let one = neighbour(step);
    while (one?.role === "reply" && withoutNarration(one.text) === "") one = neighbour(step);
    return one;
  };
  let text: string = passage.text;
  const wholeIds = [passage.id];
  // A new prompt starts a new exchange, which may be on another subject or may have been rewound.
  for (
    let last = passage, after;
    PASSAGE_CHARS - text.length >= LEAST_PIECE_CHARS && (after = next(1));
    last = after
  ) {
    if (isUser(after) && !isUser(last)) break;
    const joint = isUser(after) === isUser(last) ? "\n" : "\n[agent] ";
    const room = PASSAGE_CHARS - text.length - joint.length;
    text += joint + (after.text.length <= room ? after.text : `${headOf(after.text, room - 1)}…`);
    if (after.text.length > room) break;
    wholeIds.push(after.id);
  }
  let opening = "";
  for (
    let first = passage, before;
    PASSAGE_CHARS - text.length >= LEAST_PIECE_CHARS && (before = next(-1));
    first = before
  ) {
    if (isUser(first) && !isUser(before)) break;
    const joint = isUser(before) === isUser(first) ? "\n" : "\n[agent] ";
    if (joint !== "\n") opening = "[user] ";
    const room = PASSAGE_CHARS - text.length - joint.length - opening.length;
    text = (before.text.length <= room ? before.text : `…${tailOf(before.text, room - 1)}`) + joint + text;
    if (before.text.length > room) break;
    wholeIds.push(before.id);
  }
  return { text: reshape(passage.text, () => opening + text), wholeIds };
}

function isUser(passage: Passage): boolean {
  return passage.role === "prompt";
}

function headOf(text: string, maxChars: number): string {
  const space = text.lastIndexOf(" ", maxChars);
  return text.slice(0, space > maxChars / 2 ? space : maxChars).toWellFormed();
}

function tailOf(text: string, maxChars: number): string {
  const tail = text.slice(-maxChars);
  const space = tail.indexOf(" ");
  return tail.slice(space < maxChars / 2 ? space + 1 : 0).toWellFormed();
}
