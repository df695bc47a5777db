/** The one way in for turns, from a transcript or a backup. It applies the ledger, then stores and indexes. */
import type { Indexable } from "../../base/passage";
import { type Redact, type Redacted, reshape } from "../../base/redacted";
import type { Session, Turn } from "../../base/turn";
import { hasPrivate } from "../../redact/redact";
import { addTombstones, readLedger } from "../../store/ledger";
import { indexTexts, removeTurns } from "../../store/passages";
import { ensureSession, sessionById, updateSession } from "../../store/sessions";
import { deleteTurns, hasEdited, insertTurn, markRewound, shareTurn, turnByKey } from "../../store/turns";
import type { App } from "../app";
import { rulesOfSession } from "../privacy/folder-rules";
import { isHeld } from "../privacy/holds";
import { indexableOf } from "./index-turn";
import { prepareTurn } from "./prepare-turn";

const TITLE_CHARS = 100;

export interface Arrival {
  sessionId: string;
  agent: string;
  turns: readonly Turn[];
  /** Where the turns were said that do not tell. */
  cwd?: string;
  title?: string;
  scripted?: boolean;
}

/** Call it inside a transaction, with the app of the session's project. Gives the count of new turns. */
export function storeTurns(app: App, arrival: Arrival): number {
  const { db } = app;
  // Read under the write lock, so that a `forget` cannot slip in between.
  const ledger = readLedger(app.paths);
  const { tombstones } = ledger;
  const rulesAt = rulesOfSession(app, ledger, arrival.sessionId);
  const forgotten = tombstones.has(arrival.sessionId);
  const known = sessionById(db, arrival.sessionId);
  const excluded =
    !known && rulesAt().holds.some((hold) => hold.reason === "exclude" && hold.toMs === undefined);
  if (forgotten || excluded || (!known && arrival.turns.length === 0)) return 0;

  const session = known ?? openSession(app, arrival.sessionId, arrival.agent, arrival.turns[0]!.atMs);
  const indexables: Indexable[] = [];
  let added = 0;
  for (const turn of arrival.turns) {
    const { holds, redact } = rulesAt(turn.cwd ?? arrival.cwd);
    const barred = isHeld(holds, turn.atMs) || tombstones.has(turn.key);
    if (barred || hasPrivate(turn.text)) session.withheld = true;
    if (turn.kind === "summary" && session.withheld) dropSummary(app, turn, tombstones);
    else if (!barred && addTurn(app, session, turn, redact, indexables)) added++;
  }
  indexTexts(db, indexables);

  // An agent's title sums up the whole session, including what was withheld.
  if (arrival.title && !session.withheld)
    session.title = titleFrom(rulesAt(arrival.cwd).redact(arrival.title));
  session.scripted = arrival.scripted ?? session.scripted;
  updateSession(db, session);
  return added;
}

/** The session's row, made if need be in the app's project. */
export function openSession(app: App, id: string, agent: string, startedAtMs: number): Session {
  const { project, place } = app;
  return ensureSession(app.db, { id, agent, projectRowId: project.rowId, folder: place.folder, startedAtMs });
}

/** The key of a reply that a hook reported before the agent wrote it down. The written one replaces it. */
export function unwrittenKey(sessionId: string): string {
  return `unwritten:${sessionId}`;
}

export function removeByKey(app: App, key: string): void {
  const turn = turnByKey(app.db, key);
  if (!turn) return;
  removeTurns(app.db, [turn.id]);
  deleteTurns(app.db, [turn.id]);
}

/** Brings a session's counts, dates and title up to a turn that follows all its others. */
export function countTurn(session: Session, id: number, turn: Turn<Redacted>): void {
  const first = session.lastTurnId === 0;
  session.startedAtMs = first ? turn.atMs : Math.min(session.startedAtMs, turn.atMs);
  session.activeAtMs = first ? turn.atMs : Math.max(session.activeAtMs, turn.atMs);
  session.lastTurnId = Math.max(session.lastTurnId, id);
  session.branch = turn.branch ?? session.branch;
  if (turn.kind === "prompt") session.promptCount++;
  if (turn.kind === "edit") session.editCount++;
  if (turn.kind === "prompt" || turn.kind === "plan") session.title ||= titleFrom(turn.text);
}

function addTurn(app: App, session: Session, raw: Turn, redact: Redact, indexables: Indexable[]): boolean {
  const { db } = app;
  const copy = turnByKey(db, raw.key);
  if (copy && (copy.sessionRowId === session.rowId || !shareTurn(db, session.rowId, copy.id))) return false;
  const turn = prepareTurn(raw, session.folder, redact);
  if (copy) {
    countTurn(session, copy.id, turn);
    return false;
  }
  if (turn.kind === "reply") removeByKey(app, unwrittenKey(session.id));
  if (turn.follows) markRewound(db, session.rowId, turn.follows);
  const repeatedEdit = turn.kind === "edit" && hasEdited(db, session.rowId, turn.text);
  const id = insertTurn(db, session.rowId, turn);
  const indexable = repeatedEdit ? undefined : indexableOf(session, id, turn);
  if (indexable) indexables.push(indexable);
  countTurn(session, id, turn);
  return true;
}

/** A fork copies the summary without the turns that it covers, so its key is barred everywhere. */
function dropSummary(app: App, summary: Turn, tombstones: ReadonlySet<string>): void {
  if (!tombstones.has(summary.key)) addTombstones(app.paths, [summary.key]);
  removeByKey(app, summary.key);
}

function titleFrom(text: Redacted): Redacted {
  return reshape(text, (whole) => {
    const line = (whole.trimStart().split("\n", 1)[0] ?? "").replace(/^#+ */, "").trim();
    return line.length > TITLE_CHARS ? `${line.slice(0, TITLE_CHARS - 1).toWellFormed()}…` : line;
  });
}
