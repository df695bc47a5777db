import type { Session, StoredTurn, Turn } from "../../base/turn";
import { copiedTurns } from "../../store/backup-marks";
import { sessionById } from "../../store/sessions";
import { turnById, turnByKey, turnsOf } from "../../store/turns";
import type { App } from "../app";
import { unwrittenKey } from "../sessions/store-turns";
import { holdsFor, TurnSieve } from "./barred";
import type { Exchange } from "./exchange";
import { filesIn, removeDrafts, removeFile } from "./folder";
import type { PartHeader } from "./format";
import { addPart, type Part, readParts } from "./session-parts";

const TURNS_IN_PART = 400;

/** What the folder holds of one session. */
interface Held {
  keys: Set<string>;
  numbers: Set<number>;
  headers: PartHeader[];
  /** How many turns were taken out. */
  cleared: number;
}

/** Takes out of one session's parts all that is barred, and gives what is left. */
export function clearSession(exchange: Exchange, subfolder: string): Held {
  const { app, folder, atlas, barred } = exchange;
  const held: Held = { keys: new Set(), numbers: new Set(), headers: [], cleared: 0 };
  removeDrafts(folder, subfolder);
  let sieve: TurnSieve | undefined;
  for (const part of readParts(folder, subfolder)) {
    const { header } = part;
    sieve ??= new TurnSieve(barred.ids, holdsFor(barred.holds, atlas, header.project));
    const turns = barred.ids.has(header.session) ? [] : part.turns.filter((turn) => sieve!.passes(turn));
    const masked = turns.map((turn) => maskedAnew(app, turn));
    if (masked.length < part.turns.length) replacePart(exchange, part, { ...header, withheld: true }, masked);
    else if (masked.some((turn, at) => turn !== turns[at])) replacePart(exchange, part, header, masked);
    held.cleared += part.turns.length - turns.length;
    for (const { key } of turns) held.keys.add(key);
    held.numbers.add(part.number);
    held.headers.push(header);
  }
  const sessionId = held.headers[0]?.session ?? subfolder.slice("sessions/".length);
  if (barred.ids.has(sessionId) || (held.cleared > 0 && held.keys.size === 0)) {
    for (const path of filesIn(folder, subfolder, ".jsonl")) removeFile(folder, path);
    return { ...held, numbers: new Set(), headers: [] };
  }
  // A title sums up the session, with what has been forgotten of it.
  const withheld = held.cleared > 0 || held.headers.some((header) => header.withheld);
  const spoilt = ({ title }: PartHeader): boolean =>
    title !== undefined &&
    (withheld || sessionById(app.db, sessionId)?.withheld || app.redact(title) !== title);
  if (!held.headers.some(spoilt)) return held;
  for (const part of readParts(folder, subfolder))
    if (spoilt(part.header)) replacePart(exchange, part, part.header, part.turns);
  return held;
}

/** Adds the turns that the folder lacks, and gives their count. */
export function exportSession(exchange: Exchange, session: Session, projectId: string, held: Held): number {
  const { app, folder, atlas, barred } = exchange;
  if (barred.ids.has(session.id)) return 0;
  const sieve = new TurnSieve(barred.ids, holdsFor(barred.holds, atlas, projectId));
  // A first pass, because the header of the first part already depends on it.
  for (const turns of pagesOf(app, session)) for (const turn of turns) sieve.passes(turn);
  const withheld = session.withheld || sieve.withheld || held.headers.some((header) => header.withheld);
  const { id, agent, scripted } = session;
  const title = withheld ? undefined : session.title;
  const copied = copiedTurns(app.db, session.rowId);

  const add = (turns: readonly StoredTurn[]): void => {
    const origins = new Set(turns.flatMap((turn) => copied.get(turn.id) ?? []));
    const forkOf = origins.size > 0 ? [...origins] : undefined;
    const header = { session: id, agent, project: projectId, title, scripted, withheld, forkOf };
    const number = firstFree(held.numbers);
    addPart(folder, number, header, turns);
    held.numbers.add(number);
    held.headers.push({ ...header, turns: turns.length });
  };
  let added = 0;
  sieve.withheld = false;
  for (const turns of pagesOf(app, session)) {
    const lacking = turns.filter(
      (turn) => sieve.passes(turn) && !held.keys.has(turn.key) && turn.key !== unwrittenKey(id),
    );
    if (lacking.length > 0) add(lacking);
    added += lacking.length;
  }
  const told = (header: PartHeader): boolean =>
    withheld ? header.withheld : !title || header.title === title;
  if (held.headers.length > 0 && !held.headers.some(told)) add([]);
  // An import stops at a gap, which a lost part leaves.
  for (
    const last = Math.min(Math.max(0, ...held.numbers), 2 * held.numbers.size + 100);
    firstFree(held.numbers) < last;
  )
    add([]);
  return added;
}

function* pagesOf({ db }: App, session: Session): Generator<StoredTurn[]> {
  for (let afterId = 0; ;) {
    const turns = turnsOf(db, session.rowId, { afterId, limit: TURNS_IN_PART });
    if (turns.length === 0) return;
    yield turns;
    afterId = turns.at(-1)!.id;
  }
}

function firstFree(numbers: ReadonlySet<number>): number {
  let number = 1;
  while (numbers.has(number)) number++;
  return number;
}

/** The store's copy differs when a newer rule has masked something in it. */
function maskedAnew({ db, redact }: App, turn: Turn): Turn {
  const known = turnByKey(db, turn.key);
  const stored = known && turnById(db, known.id);
  if (!stored || (stored.text === turn.text && stored.detail === turn.detail)) return turn;
  const masked = { ...turn, text: redact(turn.text), detail: turn.detail && redact(turn.detail) };
  return masked.text === turn.text && masked.detail === turn.detail ? turn : masked;
}

/** The new part has no title. It is written first, so that a kill loses nothing. */
function replacePart({ folder }: Exchange, part: Part, header: PartHeader, turns: readonly Turn[]): void {
  const path = addPart(folder, part.number, { ...header, title: undefined }, turns);
  if (path !== part.path) removeFile(folder, part.path);
}
