/** Applies new redaction rules to what was stored under the old ones. */
import type { Redact } from "../../base/redacted";
import type { Session } from "../../base/turn";
import { createRedactor } from "../../redact/redact";
import { readFact, write, writeFact } from "../../store/database";
import { replaceTurnText, sessionsIn } from "../../store/erasure";
import { allNoteFolders, deleteAllNotes } from "../../store/notes";
import { indexTexts, removeTurns } from "../../store/passages";
import { sessionByRowId, updateSession } from "../../store/sessions";
import { turnsOf } from "../../store/turns";
import type { App } from "../app";
import { redactMemories } from "../memories/upkeep";
import { indexableOf } from "../sessions/index-turn";
import { hashOfRules } from "./new-rules";
import { beginScrub } from "./scrub";

/** Only the user's own patterns reach back: a cloned repository must not be able to blank out its history. */
export function applyNewRules(app: App): void {
  const { db } = app;
  const patterns = app.userSettings["privacy.patterns"];
  const rules = hashOfRules(app);
  if (readFact(db, "redaction_rules") === rules) return;

  const redact = createRedactor(patterns);
  for (const session of sessionsIn(db, undefined)) write(db, () => redactSession(app, session, redact));
  write(db, () => {
    const hadNotes =
      allNoteFolders(db).length > 0 && (patterns.length > 0 || readFact(db, "redaction_rules"));
    if (hadNotes) deleteAllNotes(db);
    if (redactMemories(db, redact) > 0 || hadNotes) beginScrub(app);
    writeFact(db, "redaction_rules", rules);
  });
}

function redactSession(app: App, { rowId }: Session, redact: Redact): void {
  const { db } = app;
  const session = sessionByRowId(db, rowId);
  if (!session) return;
  const changed = turnsOf(db, rowId).flatMap((turn) => {
    const masked = { ...turn, text: redact(turn.text), detail: turn.detail && redact(turn.detail) };
    return masked.text === turn.text && masked.detail === turn.detail ? [] : [masked];
  });
  const title = session.title && redact(session.title);
  if (changed.length === 0 && title === session.title) return;

  for (const turn of changed) replaceTurnText(db, turn);
  removeTurns(
    db,
    changed.map((turn) => turn.id),
  );
  indexTexts(
    db,
    changed.flatMap((turn) => indexableOf(session, turn.id, turn) ?? []),
  );
  // A title that was cut short may end in the part of a secret that no rule knows.
  const cutSecret = title?.endsWith("…") && changed.some((turn) => turn.kind === "prompt");
  updateSession(db, { ...session, title: cutSecret ? undefined : title });
  beginScrub(app);
}
