/** When a command fails with an error that the project has met and got past, says how. */
import { formatDay } from "../../base/dates";
import type { Offer } from "../../base/offer";
import type { Redacted } from "../../base/redacted";
import { shortSessionId } from "../../base/short-id";
import type { Session, StoredTurn } from "../../base/turn";
import { oneLine } from "../../base/wording";
import { listNames } from "../../brief/names";
import { type ErrorLine, errorLines, isSameError, steadyPart } from "../../rank/error-lines";
import { findWayPast, isLocalMend, type WayPast, wholeOf } from "../../rank/way-past";
import { failuresWith, firstPassageOfTurn } from "../../store/recollection";
import { sessionByRowId } from "../../store/sessions";
import { turnsOf } from "../../store/turns";
import type { App } from "../app";
import { DETAIL_CHARS, keepEnds } from "../sessions/prepare-turn";
import { isUnwantedTurn } from "./rate-hit";
import type { Standpoint } from "./standpoint";

const CANDIDATES = 20;
/** A command that passes later than this owes it to too many things. */
const LATER_TURNS = 40;

export async function failureOffer(
  app: App,
  output: string,
  standpoint: Standpoint,
): Promise<Offer | undefined> {
  // Cut as stored output is, so that like is compared with like. It is only compared, never kept.
  const error = errorLines(keepEnds(output as Redacted, DETAIL_CHARS));
  if (!error[0]) return undefined;
  const key = `error:${Bun.hash(error[0].shape).toString(36)}`;
  if (standpoint.keys.has(key)) return undefined;

  const met = failuresWith(app.db, app.project.rowId, steadyPart(error[0]), CANDIDATES)
    .map((failed) => ({ failed, lines: errorLines(failed.detail ?? "") }))
    .filter(
      ({ failed, lines }) => failed.sessionRowId !== standpoint.session?.rowId && isSameError(error, lines),
    );
  // Another meeting with the error would only say the same again.
  if (met.some(({ failed }) => isUnwantedTurn(app, failed.id))) return undefined;
  for (const { failed, lines } of met) {
    const later = turnsOf(app.db, failed.sessionRowId, { afterId: failed.id, limit: LATER_TURNS });
    const way = findWayPast(failed, lines, later);
    const session = way && sessionByRowId(app.db, failed.sessionRowId);
    if (!way || !session || isLocalMend(way, failed.detail ?? "", output)) continue;
    const id = `p${firstPassageOfTurn(app.db, failed.id)}`;
    const { checkSession } = await import("./drift");
    const since = way.files.length > 0 ? checkSession(app, session, way.files) : "";
    return {
      kind: "error",
      text: [
        ...describeWay(id, session, failed, lines[0]!, way),
        ...(since ? [oneLine(since, 200)] : []),
      ].join("\n"),
      instruction: "The cause may differ this time. keepsake's `show` tool opens the turns around it.",
      keys: [key, `turn:${failed.id}`],
      reason: `session ${shortSessionId(session.id)} met the same error, and the command passed afterwards`,
      summary: `met this error on ${formatDay(failed.atMs)} and got past it (${id})`,
    };
  }
  return undefined;
}

function describeWay(
  id: string,
  session: Session,
  failed: StoredTurn,
  error: ErrorLine,
  way: WayPast,
): string[] {
  const quote = (command: string): string => `\`${oneLine(wholeOf(command), 180)}\``;
  const untouched = way.files.length === 0 && way.commands.length === 0;
  return [
    `[${id}] ${formatDay(failed.atMs)}, session ${shortSessionId(session.id)}: ${quote(failed.text)} failed with`,
    oneLine(error.text, 200),
    way.remark && `The agent said: ${oneLine(way.remark, 240)}`,
    way.files.length > 0 && `It edited ${listNames(way.files, 200)}`,
    way.commands.length > 0 && `It ran ${way.commands.slice(-3).map(quote).join(", ")}`,
    way.reworded
      ? `Then this passed: ${quote(way.passed.text)}`
      : untouched
        ? "It passed when run again, with no edit or command seen in between."
        : "Then the same command passed.",
  ].filter((line) => typeof line === "string" && line !== "") as string[];
}
