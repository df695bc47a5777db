/** Brings in a `.recall/` folder: its history becomes sessions. */
import { existsSync } from "node:fs";
import { join } from "node:path";

import { allAgents } from "../../agents/registry";
import { configFoldersOf } from "../../base/config-folders";
import { UserError } from "../../base/errors";
import { LIMITS } from "../../base/limits";
import type { Turn } from "../../base/turn";
import { counted } from "../../base/wording";
import { parseRecallHistory } from "../../markdown/recall-history";
import { write } from "../../store/database";
import { readLedger } from "../../store/ledger";
import { sessionsByPrefix } from "../../store/sessions";
import { turnByKey } from "../../store/turns";
import { type App, appAt } from "../app";
import { storeTurns } from "../sessions/store-turns";
import { readMemoryFolder, readSavedText } from "./folder";
import { importMemories, type ImportOptions, type ImportReport } from "./import-memories";
import type { RecallData } from "./peers";
import { requireCrossing } from "./reach";

export async function importRecall(
  here: App,
  data: RecallData,
  options: ImportOptions,
): Promise<ImportReport> {
  // A folder that lies in a repository is that repository's history, wherever the command is run.
  const there = appAt(here, data.folder);
  const app = there.place.repository ? there : here;
  if (app.project.rowId !== here.project.rowId) requireCrossing(here, options.caller);

  const history = readHistory(join(data.folder, "history.md"));
  // `context.md` is made from the history, so it adds something only where there is none.
  const contextNames =
    history.size === 0 && existsSync(join(data.folder, "context.md")) ? ["context.md"] : [];
  const { saved, broken } = readMemoryFolder(data.folder, contextNames);
  const fuller = await transcriptIds(app);
  const fresh = [...history].filter(
    ([start]) =>
      ![...fuller, ...sessionsByPrefix(app.db, start).map(({ id }) => id)].some(
        (id) => id.startsWith(start) && id !== sessionIdOf(start),
      ),
  );
  const bringsNews = ([start, turns]: [string, Turn[]]): boolean =>
    options.dryRun
      ? turns.some((turn) => !turnByKey(app.db, turn.key))
      : storeTurns(app, { sessionId: sessionIdOf(start), agent: "recall", turns }) > 0;

  return write(app.db, () => {
    const report = importMemories(app, saved, { ...options, global: false, broken });
    const skipped = history.size - fresh.length;
    const remarks = [
      ...(skipped > 0
        ? [`Left out ${counted(skipped, "session")} that keepsake reads in full or has forgotten.`]
        : []),
      ...settingsAdvice(data),
    ];
    return { ...report, sessions: fresh.filter(bringsNews).length, remarks: [...report.remarks, ...remarks] };
  });
}

function sessionIdOf(start: string): string {
  return `${start}-recall`;
}

/** The sessions that the agent's own transcripts tell better, and those that must stay out. */
async function transcriptIds(app: App): Promise<string[]> {
  const found = await Promise.all(
    (await allAgents()).map(async (agent) => {
      const reader = await agent.transcripts();
      return configFoldersOf(app.paths, agent).flatMap((folder) => reader.find(folder));
    }),
  );
  return [...found.flat().map(({ sessionId }) => sessionId), ...readLedger(app.paths).tombstones];
}

function readHistory(path: string): Map<string, Turn[]> {
  try {
    return parseRecallHistory(existsSync(path) ? readSavedText(path, LIMITS.transcriptLineBytes) : "");
  } catch (cause) {
    if (!(cause instanceof UserError)) throw cause;
    throw new UserError(`Nothing was imported from ${path}: ${cause.message}.`, {
      remedy: cause.remedy,
      cause,
    });
  }
}

/** Settings are the user's to change, so those that have a counterpart are only pointed out. */
function settingsAdvice({ folder, settings }: RecallData): string[] {
  const advice = [
    existsSync(join(folder, ".capture-paused")) && "recall was paused there. `keepsake pause` does the same.",
    settings.capture_history === false &&
      "recall kept no history there. For the same, put `capture = false` under `[privacy]` in its keepsake.toml.",
    settings.auto_save_context === "on_end" &&
      "recall saved its context at each session's end. For the same, put `auto_save = true` under `[brief]` in ~/.keepsake/keepsake.toml.",
  ];
  return advice.filter((line) => line !== false);
}
