/** Standing instructions: what the user has asked in several sessions, and may want remembered. */
import { type Quote, quotesOf, suggestionIds, type SuggestionState } from "../../store/directives";
import type { App } from "../app";

export const LEAST_SESSIONS = 3;

export interface Suggestion {
  id: string;
  /** The wording that would be kept: the latest, because a user may change their mind. */
  text: string;
  /** Newest first, one for each session. */
  quotes: Quote[];
}

/** The current project's that are neither accepted nor dismissed, the most repeated first. */
export function openSuggestions(
  app: App,
  states: readonly SuggestionState[] = ["new", "told"],
): Suggestion[] {
  if (!app.settings["inject.suggestions"]) return [];
  return states
    .flatMap((state) => suggestionIds(app.db, state))
    .flatMap((groupId) => {
      const quotes = quotesOf(app.db, groupId, app.project.rowId);
      return quotes.length >= LEAST_SESSIONS ? [{ id: `s${groupId}`, text: quotes[0]!.text, quotes }] : [];
    })
    .sort((a, b) => b.quotes.length - a.quotes.length);
}

export function groupOf(suggestion: Suggestion): number {
  return Number(suggestion.id.slice(1));
}
