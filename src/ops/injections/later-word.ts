import type { Passage } from "../../base/passage";
import { decisionIn, reopens } from "../../rank/decisions";
import { loadPassages } from "../../store/passages";
import { saidWithTerms } from "../../store/recollection";
import type { App } from "../app";

const CANDIDATES = 12;

/** Where a passage of a session decides something, the newest passage that decides the same point again. */
export function laterWord(app: App, passage: Passage, queryTerms: readonly string[]): Passage | undefined {
  if (passage.shelf.kind !== "sessions") return undefined;
  const decision = decisionIn(passage.text, queryTerms);
  if (!decision) return undefined;
  return loadPassages(app.db, saidWithTerms(app.db, passage.shelf, decision, passage.atMs, CANDIDATES)).find(
    (later) => later.sourceId !== passage.sourceId && reopens(later.text, decision),
  );
}
