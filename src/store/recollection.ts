/** Lookups that let a hook find the few stored things which bear on one event. */
import type { Database } from "bun:sqlite";

import type { Shelf } from "../base/passage";
import type { StoredTurn } from "../base/turn";
import { ROLES } from "../rank/roles";
import { shelfKey, termPrefix } from "./shelves";
import { toTurn, TURN_COLUMNS } from "./turns";

/** An error that is older than this many sessions is not looked for. */
const SEARCHED_SESSIONS = 600;
const SAID_ROLES = (["prompt", "reply", "plan"] as const).map((role) => ROLES.indexOf(role)).join();
/** The passages that hold, of the terms in a `termList`, at least the number given. */
const WITH_TERMS = `SELECT passage_terms.rowid FROM json_each(?) CROSS JOIN passage_terms
  WHERE passage_terms MATCH value GROUP BY 1 HAVING count(*) >= ?`;

/** A project's failed commands whose output holds `text`, newest first. */
export function failuresWith(
  db: Database,
  projectRowId: number,
  text: string,
  limit: number,
): (StoredTurn & { sessionRowId: number })[] {
  return db
    .query(
      `SELECT ${TURN_COLUMNS}, session_row_id AS sessionRowId FROM turns INDEXED BY failed_commands
       WHERE kind = 'command' AND outcome = 'failed' AND NOT rewound AND instr(detail, ?2) AND session_row_id IN (
         SELECT row_id FROM sessions WHERE project_row_id = ?1 ORDER BY active_at_ms DESC LIMIT ${SEARCHED_SESSIONS}
       ) ORDER BY at_ms DESC, id DESC LIMIT ?3`,
    )
    .all(projectRowId, text, limit)
    .map(toTurn) as (StoredTurn & { sessionRowId: number })[];
}

/** What was said after `sinceMs` that holds at least `needed` of the terms, newest first. */
export function saidWithTerms(
  db: Database,
  shelf: Shelf,
  { terms, needed }: { terms: readonly string[]; needed: number },
  sinceMs: number,
  limit: number,
): number[] {
  return db
    .query<{ id: number }, [string, number, number, number]>(
      `SELECT id FROM passages WHERE id IN (${WITH_TERMS})
       AND at_ms > ? AND role IN (${SAID_ROLES}) ORDER BY at_ms DESC LIMIT ?`,
    )
    .all(termList(shelf, terms), needed, sinceMs, limit)
    .map(({ id }) => id);
}

/** A project's latest short prompts that hold most of the terms. */
export function shortPromptsWith(
  db: Database,
  projectRowId: number,
  terms: readonly string[],
): { sessionRowId: number; text: string }[] {
  return db
    .query<{ sessionRowId: number; text: string }, [string, number]>(
      `SELECT source_id AS sessionRowId, text FROM passages
       WHERE id IN (${WITH_TERMS}) AND role = ${ROLES.indexOf("prompt")} AND length(text) < 200
       ORDER BY at_ms DESC LIMIT 100`,
    )
    .all(termList({ kind: "sessions", ownerId: projectRowId }, terms), Math.ceil((terms.length * 2) / 3));
}

export function countPassagesWith(db: Database, shelf: Shelf, term: string): number {
  return db
    .query<{ count: number }, [string]>(
      "SELECT count(*) AS count FROM passage_terms WHERE passage_terms MATCH ?",
    )
    .get(quotedTerm(shelf, term))!.count;
}

/** The memories on the shelves that hold all the terms. */
export function memoriesWithTerms(
  db: Database,
  shelves: readonly Shelf[],
  terms: readonly string[],
  limit: number,
): number[] {
  const expression = shelves
    .map((shelf) => `(${terms.map((term) => quotedTerm(shelf, term)).join(" ")})`)
    .join(" OR ");
  return db
    .query<{ id: number }, [string, number]>(
      `SELECT DISTINCT source_id AS id FROM passages
       WHERE id IN (SELECT rowid FROM passage_terms WHERE passage_terms MATCH ?) ORDER BY at_ms DESC LIMIT ?`,
    )
    .all(expression, limit)
    .map(({ id }) => id);
}

export function hasPassages(db: Database, shelves: readonly Shelf[]): boolean {
  return shelves.some((shelf) => db.query("SELECT 1 FROM passages WHERE shelf = ?").get(shelfKey(shelf)));
}

export function firstPassageOfTurn(db: Database, turnId: number): number | undefined {
  return db.query<{ id: number }, [number]>("SELECT id FROM passages WHERE turn_id = ?").get(turnId)?.id;
}

export function notePassageAt(
  db: Database,
  folderId: number,
  noteId: number,
  line: number,
): number | undefined {
  return db
    .query<{ id: number }, [number, number, number]>(
      "SELECT id FROM passages WHERE +shelf = ? AND source_id = ? AND line <= ? ORDER BY line DESC LIMIT 1",
    )
    .get(shelfKey({ kind: "notes", ownerId: folderId }), noteId, line)?.id;
}

/** Whether a fork copied this turn of another session. */
export function sharesTurn(db: Database, sessionRowId: number, turnId: number): boolean {
  return Boolean(
    db.query("SELECT 1 FROM shared_turns WHERE session_row_id = ? AND turn_id = ?").get(sessionRowId, turnId),
  );
}

/** The prompt that a session was given nearest to a time, where one was stored. */
export function promptAround(
  db: Database,
  sessionId: string,
  atMs: number,
  withinMs: number,
): string | undefined {
  return db
    .query<{ text: string }, [string, number, number]>(
      `SELECT text FROM turns
       WHERE session_row_id = (SELECT row_id FROM sessions WHERE id = ?1) AND kind = 'prompt' AND abs(at_ms - ?2) <= ?3
       ORDER BY abs(at_ms - ?2) LIMIT 1`,
    )
    .get(sessionId, atMs, withinMs)?.text;
}

function termList(shelf: Shelf, terms: readonly string[]): string {
  return JSON.stringify(terms.map((term) => quotedTerm(shelf, term)));
}

function quotedTerm(shelf: Shelf, term: string): string {
  return `"${termPrefix(shelfKey(shelf))}${term}"`;
}
