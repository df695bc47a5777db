/** Ratings, configured tags and links move a memory's rank. Having been recalled does not. */
import { nameKey } from "../../base/memory";
import type { Match } from "../../base/passage";
import { memoryByRowId } from "../../store/memories";
import type { App } from "../app";
import { describe, type Described, labelsOf, successorsOf } from "./describe";
import { visibleOwners } from "./reach";

/** Each is the greatest share of its own score that a memory gains or loses, so none lifts a poor match far. */
const WEIGHTS = { rating: 0.2, tags: 0.2, links: 0.03, superseded: 0.15 };
const JUST_ABOVE = 1.01;

export interface WeighedMatch extends Match {
  labels: string[];
  /** For a match in a memory. */
  memory?: Described;
}

/** Best first. Matches of other kinds keep their score. */
export function weighMemories(
  app: App,
  matches: readonly Match[],
  owners: readonly number[] = visibleOwners(app),
): WeighedMatch[] {
  const found = matches.flatMap((match): WeighedMatch[] => {
    if (match.shelf.kind !== "memories") return [{ ...match, labels: [] }];
    const stored = memoryByRowId(app.db, match.sourceId);
    const memory = stored && describe(app, stored, owners);
    return memory ? [{ ...match, memory, labels: labelsOf(memory) }] : [];
  });
  const plain = bestScores(found);
  const boosted = new Set(app.settings["recall.tags"].map(nameKey));
  for (const match of found) if (match.memory) match.score *= factorOf(match.memory, plain, boosted);
  liftSuccessors(found);
  return found.sort((a, b) => b.score - a.score);
}

function factorOf(memory: Described, scores: Map<number, number>, boosted: Set<string>): number {
  const rating =
    (memory.usefulCount - memory.notUsefulCount) / (memory.usefulCount + memory.notUsefulCount + 1);
  const tags = memory.tags.filter((tag) => boosted.has(nameKey(tag))).length / (boosted.size || 1);
  const links = Math.max(0, ...memory.linked.map(({ rowId }) => scores.get(rowId) ?? 0));
  const superseded = successorsOf(memory).length > 0 ? WEIGHTS.superseded : 0;
  return 1 + WEIGHTS.rating * rating + WEIGHTS.tags * tags + WEIGHTS.links * links - superseded;
}

/** What matches an outdated fact is a question for its successor. Passes are counted, since an import may bring a ring. */
function liftSuccessors(matches: readonly WeighedMatch[]): void {
  const superseded = matches.filter((match) => match.memory && successorsOf(match.memory).length > 0);
  const byRowId = Map.groupBy(matches, (match) => match.memory?.rowId);
  for (let pass = 0; pass < superseded.length; pass++) {
    for (const { memory, score } of superseded) {
      for (const { rowId } of successorsOf(memory!)) {
        const [successor] = byRowId.get(rowId) ?? [];
        if (successor && successor.score <= score) successor.score = score * JUST_ABOVE;
      }
    }
  }
}

function bestScores(matches: readonly WeighedMatch[]): Map<number, number> {
  const scores = new Map<number, number>();
  for (const { memory, score } of matches) {
    if (memory) scores.set(memory.rowId, Math.max(score, scores.get(memory.rowId) ?? 0));
  }
  return scores;
}
