/** Keeps the stored copy of a worktree's history level with its HEAD. */
import { errorCode } from "../../base/errors";
import { readHistory } from "../../git/history";
import { readHead } from "../../git/repository";
import { askGit } from "../../git/run";
import { write } from "../../store/database";
import { applyStep, deleteHistory, type History, historyAt, saveHistory } from "../../store/history";
import type { App } from "../app";

const HURRIED_MS = 250;
const PATIENT_MS = 30_000;

/** An app serves one request, which asks once for every hit. */
const seenBy = new WeakMap<App, History | undefined>();

/** Nothing outside git. In a hurry, a history that git is slow to give stays as it was until catch up. */
export function currentHistory(app: App, pace: "hurried" | "patient" = "hurried"): History | undefined {
  if (pace === "patient" || !seenBy.has(app)) seenBy.set(app, levelHistory(app, pace));
  return seenBy.get(app);
}

function levelHistory(app: App, pace: "hurried" | "patient"): History | undefined {
  const { repository } = app.place;
  if (!repository) return undefined;
  const { worktree } = repository;
  const known = historyAt(app.db, worktree);
  const { branch, commit } = readHead(repository);
  // Only git can read a HEAD that is kept in the reftable format.
  const head = commit ?? (branch ? undefined : askGit(worktree, ["rev-parse", "HEAD"])?.trim());
  if (!head || !/^[0-9a-f]{40,64}$/.test(head) || known?.head === head || app.mode !== "on") return known;
  if (pace === "hurried" && known?.slowHead === head) return known;

  const timeoutMs = pace === "hurried" ? HURRIED_MS : PATIENT_MS;
  const step = known?.head ? readHistory(worktree, known.head, head, timeoutMs) : undefined;
  const whole = step ? undefined : readHistory(worktree, undefined, head, timeoutMs);
  const { project } = app;
  try {
    return write(app.db, () => {
      const now = historyAt(app.db, worktree);
      if (now?.head !== known?.head) return now;
      const read = step ?? whole;
      if (!read) return saveHistory(app.db, project.rowId, { worktree, head: known?.head, slowHead: head });
      if (whole) deleteHistory(app.db, worktree);
      const history = saveHistory(app.db, project.rowId, { worktree, head });
      applyStep(app.db, history.id, read);
      return history;
    });
  } catch (error) {
    // A store that is busy or read-only still has the older history.
    if (errorCode(error)?.startsWith("SQLITE_")) return known;
    throw error;
  }
}
