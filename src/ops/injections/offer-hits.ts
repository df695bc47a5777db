/** Turns the matches that bear on a prompt into at most three hits, checked and fitted to their space. */
import { FENCE_CHARS } from "../../base/fence";
import { shortId } from "../../base/memory";
import type { Offer, RecallRequest } from "../../base/offer";
import type { Match } from "../../base/passage";
import { reshape } from "../../base/redacted";
import { shortSessionId } from "../../base/short-id";
import { counted, oneLine } from "../../base/wording";
import { isOfAnotherTicket, withoutNarration } from "../../rank/chores";
import { excerpt, shareOut } from "../../rank/excerpt";
import { boundQuery, parseQuery } from "../../rank/query";
import { memoryByRowId } from "../../store/memories";
import { loadPassages } from "../../store/passages";
import { sharesTurn } from "../../store/recollection";
import type { App } from "../app";
import { successorsOf } from "../memories/describe";
import { type WeighedMatch, weighMemories } from "../memories/weigh";
import { type Hit, toHits } from "../search/hits";
import { checkPassage } from "./drift";
import { laterWord } from "./later-word";
import { isUnwantedHit, isUnwantedMemory, subjectOf } from "./rate-hit";

const MAX_HITS = 3;
const MAX_CHARS = 2000;
const INSTRUCTION =
  "Use what helps with this request. keepsake's `show` tool, or `keepsake show ID`, opens a hit.";

interface Entry {
  match: WeighedMatch;
  hit: Hit;
  undone: boolean;
}

export function offerHits(
  app: App,
  request: RecallRequest,
  matches: readonly Match[],
  reason: string,
): Offer | undefined {
  const { prompt, keys, sessionRowId } = request;
  const query = boundQuery(prompt);
  const { terms } = parseQuery(query);
  const isHeld = (match: Match): boolean =>
    keys.includes(keyOf(match)) ||
    (match.shelf.kind === "sessions" && match.sourceId === sessionRowId) ||
    Boolean(sessionRowId && match.turnId && sharesTurn(app.db, sessionRowId, match.turnId));
  const wanted = weighMemories(app, matches)
    .filter((match) => !isHeld(match) && !isUnwanted(app, match) && !isQuoted(match, prompt))
    .filter((match) => !match.turnId || !isOfAnotherTicket(prompt, match.text))
    .map((match) => (match.turnId ? { ...match, text: reshape(match.text, withoutNarration) } : match))
    .filter(({ text }) => text !== "")
    .flatMap((match) => entryOf(app, match, query))
    .sort((a, b) => Number(a.undone) - Number(b.undone));

  const chosen: Entry[] = [];
  for (const entry of wanted) {
    // A plan stands both in the session that wrote it and in the one that carried it out.
    const isChosen = (match: Match): boolean =>
      chosen.some(
        (one) => keyOf(one.match) === keyOf(match) || (match.turnId && one.match.text === match.text),
      );
    if (chosen.length === MAX_HITS || isChosen(entry.match)) continue;
    const newer = newerOf(app, entry.match, terms).flatMap((match) => entryOf(app, match, query));
    const group = [...newer.filter(({ match }) => !isChosen(match) && !isHeld(match)), entry];
    if (newer[0] && !entry.match.memory) entry.hit.labels.push(`${newer[0].hit.id} is newer on this point`);
    // Where there is room for one only, it is the newer.
    chosen.push(...group.slice(0, MAX_HITS - chosen.length));
  }
  if (chosen.length === 0) return undefined;

  const frames = chosen.map(({ hit }) => frameOf(hit));
  const room = MAX_CHARS - FENCE_CHARS - INSTRUCTION.length - frames.join("\n\n").length - chosen.length - 1;
  const shares = shareOut(
    chosen.map(({ hit }) => hit.text.length),
    room,
  );
  return {
    kind: "prompt",
    text: chosen.map(({ hit }, at) => `${frames[at]}\n${excerpt(hit.text, terms, shares[at]!)}`).join("\n\n"),
    instruction: INSTRUCTION,
    keys: chosen.map(({ match }) => keyOf(match)),
    reason,
    summary: `recalled ${counted(chosen.length, "passage")} (${chosen.map(({ hit }) => hit.id).join(", ")})`,
  };
}

function keyOf(match: Match): string {
  return match.shelf.kind === "memories" ? `memory:${match.sourceId}` : subjectOf(match);
}

function isUnwanted(app: App, match: WeighedMatch): boolean {
  if (match.memory) return isUnwantedMemory(match.memory);
  return loadPassages(app.db, [match.id]).some((stored) => isUnwantedHit(app, stored));
}

/** A pasted plan finds itself in the session that wrote it, and a prompt sent again finds its unanswered self. */
function isQuoted({ text, role }: Match, prompt: string): boolean {
  return text.length > 200
    ? prompt.includes(text.slice(50, 200))
    : role === "prompt" && prompt.includes(text);
}

function entryOf(app: App, match: WeighedMatch, query: string): Entry[] {
  const { memory } = match;
  // A memory's title may be what matched, and its content what is worth knowing.
  const shown =
    memory && (match.role === "title" || memory.content.length <= 800)
      ? { ...match, text: memory.content }
      : match;
  return toHits(app, [shown], query).map((hit) => {
    const { labels, undone } = checkPassage(app, shown);
    const id = memory ? shortId(memory) : hit.id;
    const title = memory?.title ?? hit.title;
    return {
      match,
      undone,
      hit: { ...hit, id, title, labels: [...new Set([...hit.labels, ...match.labels, ...labels])] },
    };
  });
}

function newerOf(app: App, match: WeighedMatch, terms: readonly string[]): WeighedMatch[] {
  if (!match.memory) {
    const later = laterWord(app, match, terms);
    return later ? [{ ...later, score: match.score, labels: [] }] : [];
  }
  const successor = successorsOf(match.memory).flatMap(({ rowId }) => memoryByRowId(app.db, rowId) ?? [])[0];
  if (successor?.status !== "active") return [];
  const { rowId, ownerId, updatedAtMs } = successor;
  return weighMemories(app, [
    { ...match, shelf: { kind: "memories", ownerId }, sourceId: rowId, role: "title", atMs: updatedAtMs },
  ]);
}

/** Where and when a hit came from, who said it, and what has happened since. */
function frameOf(hit: Hit): string {
  const title = hit.title ? ` "${oneLine(hit.title, 50)}"` : "";
  const source = hit.session
    ? `${hit.who}, session ${shortSessionId(hit.session)}${title}`
    : hit.path
      ? `note ${oneLine(hit.path, 200)}${hit.line ? `:${hit.line}` : ""}`
      : `memory${title}`;
  const caution = hit.labels.length > 0 ? `\nCaution: ${oneLine(hit.labels.join("; "), 200)}` : "";
  return `[${hit.id}] ${hit.date}, ${source}${caution}`;
}
