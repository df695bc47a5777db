/** A session as a person reads it: its facts and brief, its requests, and its turns a page at a time. */

import * as z from "zod";

import type { Session, StoredTurn } from "../../base/turn";
import { oneLine } from "../../base/wording";
import type { Section } from "../../brief/brief";
import { countTurnsOf, promptOpenings } from "../../store/overviews";
import { turnsOf } from "../../store/turns";
import type { App } from "../app";
import { appOfOwner } from "../projects/app-of-owner";
import { briefOf } from "./brief";
import { type ListedSession, toListed } from "./list";

const OPENING_CHARS = 120;
/** How much of a page leads up to the turn that was asked for. */
const LEAD_IN_SHARE = 0.25;

const TurnId = z.coerce.number().int().min(0).optional();

/** With none of `after`, `before` and `around`, the page is the first. */
export const TurnsInput = z.object({
  after: TurnId,
  before: TurnId,
  around: TurnId,
  limit: z.coerce.number().int().min(1).max(500).default(120),
});

export interface OpenedSession extends ListedSession {
  turnCount: number;
  lastTurnId: number;
  sections: Section[];
}

export interface TurnPage {
  turns: StoredTurn[];
  hasEarlier: boolean;
  hasLater: boolean;
}

export async function openSession(here: App, session: Session): Promise<OpenedSession> {
  const app = appOfOwner(here, session.projectRowId);
  return {
    ...toListed(session, app.project.name),
    turnCount: countTurnsOf(app.db, session.rowId),
    lastTurnId: session.lastTurnId,
    sections: (await briefOf(app, session)).sections,
  };
}

export function requestsOf(app: App, session: Session): { id: number; text: string }[] {
  return promptOpenings(app.db, session.rowId, 2 * OPENING_CHARS).map(({ id, text }) => ({
    id,
    text: oneLine(text, OPENING_CHARS),
  }));
}

export function pageOfTurns(app: App, session: Session, input: z.output<typeof TurnsInput>): TurnPage {
  const { after, before, around, limit } = input;
  const upTo = (beforeId: number, count: number): StoredTurn[] =>
    turnsOf(app.db, session.rowId, { beforeId, limit: count, keep: "last" });
  const from = (afterId: number | undefined, count: number): StoredTurn[] =>
    turnsOf(app.db, session.rowId, { afterId, limit: count });

  const leadIn = around === undefined ? [] : upTo(around, Math.floor(limit * LEAD_IN_SHARE));
  const turns =
    before === undefined
      ? [...leadIn, ...from(around === undefined ? after : around - 1, limit - leadIn.length)]
      : upTo(before, limit);
  return {
    turns,
    hasEarlier: turns.length > 0 && upTo(turns[0]!.id, 1).length > 0,
    hasLater: turns.length > 0 && from(turns.at(-1)!.id, 1).length > 0,
  };
}
