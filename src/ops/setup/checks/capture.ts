/** Compares what the agents wrote with what the store holds. */
import { DAY_MS, formatAge, formatMinute, MINUTE_MS } from "../../../base/dates";
import { readFailures } from "../../../base/log";
import type { Paths } from "../../../base/paths";
import { counted, oneLine } from "../../../base/wording";
import { allCursors } from "../../../store/cursors";
import { sessionById } from "../../../store/sessions";
import type { App } from "../../app";
import { catchUp } from "../../catch-up";
import { activeHold } from "../../privacy/holds";
import type { Source } from "../../sessions/capture";
import { findTranscripts, unreadOf } from "../../sessions/read-transcripts";
import { type Examination, fault, type Finding, ok, repaired, warning } from "./check";

/** A transcript that changed more recently may belong to a turn that is still running. */
const SETTLED_MS = 10 * MINUTE_MS;
const RECENT_FAILURES_MS = 3 * DAY_MS;
const FAILURES_SHOWN = 5;

export async function checkTranscripts(app: App, { repair, onProgress }: Examination): Promise<Finding> {
  const sources = await findTranscripts(app);
  const unread = unreadOf(app, sources);
  const missed = unread.filter(({ transcript }) => Date.now() - transcript.modifiedAtMs > SETTLED_MS);
  if (missed.length > 0 && !repair) {
    return warning(`${counted(missed.length, "transcript")} not fully read.`, "Run `keepsake sync`.");
  }
  if (unread.length > 0 && repair) {
    const { failures, turns } = await catchUp(app, { embed: false, onProgress });
    if (failures.length > 0) {
      const finding = `${counted(failures.length, "transcript")} cannot be read.`;
      return { ...fault(finding, "Mend the cause below, then run `keepsake sync`."), details: failures };
    }
    if (turns > 0) return repaired(`Stored ${counted(turns, "turn")} that had not been read yet.`);
  }
  return checkUnderstood(app, sources);
}

/** An agent that changes its format shows as new transcripts that are read, and give nothing. */
function checkUnderstood(app: App, sources: readonly Source[]): Finding {
  const cursors = allCursors(app.db);
  const garbled = sources.filter(({ transcript: { sessionId } }) => {
    const isEmpty = !sessionById(app.db, sessionId)?.lastTurnId;
    return isEmpty && (cursors.get(sessionId)?.badLines ?? 0) > 0;
  });
  if (garbled.length > 0) {
    const finding = `Nothing could be understood in ${counted(garbled.length, "transcript")}.`;
    const remedy = "If the agent was updated lately, upgrade keepsake.";
    return { ...warning(finding, remedy), details: garbled.map(({ transcript }) => transcript.path) };
  }
  const badLines = [...cursors.values()].reduce((sum, cursor) => sum + cursor.badLines, 0);
  const skipped = badLines > 0 ? `, but for ${counted(badLines, "unreadable line")}` : "";
  return ok(`The store is up to date with ${counted(sources.length, "transcript")}${skipped}.`);
}

export function checkCaptureIsOn(app: App): Finding {
  if (app.mode !== "on")
    return warning(`KEEPSAKE=${app.mode} is set, so nothing is stored.`, "Unset that variable.");
  const hold = activeHold(app);
  if (!hold) return ok(`On in ${app.project.name}.`);
  if (hold.reason === "pause") {
    return warning(
      `Paused in ${app.project.name} since ${formatMinute(hold.fromMs)}.`,
      "`keepsake unpause` ends that.",
    );
  }
  return warning(
    `${app.project.name} is excluded.`,
    "See `keepsake projects --help` and the [privacy] settings.",
  );
}

export function checkLog(paths: Paths): Finding {
  const recent = readFailures(paths).filter(({ atMs }) => Date.now() - atMs < RECENT_FAILURES_MS);
  if (recent.length === 0) return ok("No failure in the last three days.");
  const alike = [...Map.groupBy(recent.toReversed(), ({ during, message }) => `${during}: ${message}`)];
  const details = alike.slice(0, FAILURES_SHOWN).map(([what, failures]) => {
    const { atMs, remedy = "" } = failures[0]!;
    const times = failures.length > 1 ? `, ${failures.length} times` : "";
    return `${formatAge(atMs, Date.now())}${times}, ${oneLine(what, 240)} ${remedy}`.trim();
  });
  return {
    ...warning(`${counted(recent.length, "failure")} in the last three days; ${paths.log} has more.`),
    details,
  };
}
