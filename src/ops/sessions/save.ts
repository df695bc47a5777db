/** Writes `.keepsake/context.md` and `.keepsake/history.md`, and keeps them true. */
import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { DAY_MS } from "../../base/dates";
import { errorCode, UserError } from "../../base/errors";
import { readTextIfPresent, writeAtomically } from "../../base/files";
import { logFailure } from "../../base/log";
import type { Session } from "../../base/turn";
import { waitForLock } from "../../store/lock";
import { projectByRowId } from "../../store/projects";
import { allSavedFolders, recordSavedFolder, type SavedFolder, savedFolder } from "../../store/saved-folders";
import { pageOfSessions, realSessions } from "../../store/session-lists";
import { sessionById } from "../../store/sessions";
import { type App, appAt, requireWritable } from "../app";
import { briefText } from "./brief";
import { markedEntryOf, parseHistory } from "./history";
import { pickSession } from "./pick";
import { isRunning } from "./running";
import { contextPath, hashOf, isLinked } from "./saved-context";

const IGNORE_ALL = "# Delete this file to let git see the saved context and history.\n*\n";

export interface SaveOptions {
  session?: string;
  /** Replace a `context.md` that is not as we wrote it, keeping a copy. */
  force?: boolean;
}

export interface Saved {
  session: string;
  context: string;
  history: string;
  newEntries: number;
  /** Where the replaced file went. */
  setAside?: string;
}

export async function save(app: App, options: SaveOptions = {}): Promise<Saved> {
  requireWritable(app);
  const session = pickSession(app, options.session);
  using _lock = await waitForLock(app.paths, "save");
  const context = contextPath(app.place.folder);
  const edited = isEdited(app, app.place.folder);
  if (edited && !options.force) {
    throw new UserError(`${context} was edited by hand or came with the repository, so nothing was saved.`, {
      remedy: "Run `keepsake save --force` to replace it; a copy is kept beside it.",
    });
  }
  const setAside = edited ? setAsideBeside(context) : undefined;
  const newEntries = await writeFiles(app, session, () => true);
  return { session: session.id, context, history: historyPath(app.place.folder), newEntries, setAside };
}

/** With `brief.auto_save`, saves in each folder that was worked in lately. Hand edits are left as they are. */
export async function refreshSavedFiles(app: App): Promise<void> {
  if (!app.userSettings["brief.auto_save"] || app.mode !== "on") return;
  const { sessions } = pageOfSessions(app.db, { sinceMs: Date.now() - DAY_MS }, -1, 0);
  using _lock = await waitForLock(app.paths, "save");
  for (const [folder, [latest]] of Map.groupBy(sessions, (session) => session.folder)) {
    if (!existsSync(folder)) continue;
    try {
      const there = appAt(app, folder, projectByRowId(app.db, latest!.projectRowId));
      // A running session would add an entry at every turn.
      await writeFiles(there, pickSession(there), (session) => !isRunning(session));
    } catch (error) {
      if (!(error instanceof UserError) && !errorCode(error)) throw error;
      logFailure(app.paths, "save", error, app.redact);
    }
  }
}

/** Writes our part of every saved file again from what is stored now. Gives the files that it could not clear. */
export async function rewriteSavedFiles(app: App): Promise<string[]> {
  using _lock = await waitForLock(app.paths, "save");
  const left: string[] = [];
  for (const saved of allSavedFolders(app.db)) {
    for (const [path, rewrite] of [
      [contextPath(saved.folder), rewriteContext],
      [historyPath(saved.folder), rewriteHistory],
    ] as const) {
      try {
        if (existsSync(path) && (isLinked(path) || !(await rewrite(app, saved)))) left.push(path);
      } catch (error) {
        if (!errorCode(error)) throw error;
        left.push(path);
      }
    }
    left.push(...copiesBeside(contextPath(saved.folder)));
  }
  return left;
}

function historyPath(folder: string): string {
  return join(dirname(contextPath(folder)), "history.md");
}

function isEdited(app: App, folder: string): boolean {
  if (isLinked(contextPath(folder)) || isLinked(historyPath(folder))) {
    throw new UserError(
      `${dirname(contextPath(folder))} is or holds a symbolic link, which is not written through.`,
      {
        remedy: "Remove the link and save again.",
      },
    );
  }
  const text = readTextIfPresent(contextPath(folder));
  return Boolean(text?.trim()) && hashOf(text!) !== savedFolder(app.db, folder)?.contextHash;
}

function copyPath(path: string, number: number): string {
  return path.replace(/\.md$/, `.edited-${number}.md`);
}

function copiesBeside(path: string): string[] {
  return existsSync(dirname(path))
    ? [...new Bun.Glob("context.edited-*.md").scanSync({ cwd: dirname(path), absolute: true })]
    : [];
}

function setAsideBeside(path: string): string {
  let number = 1;
  while (existsSync(copyPath(path, number))) number++;
  renameSync(path, copyPath(path, number));
  return copyPath(path, number);
}

/** Gives the count of new history entries. */
async function writeFiles(app: App, latest: Session, isDue: (session: Session) => boolean): Promise<number> {
  const { folder } = app.place;
  const edited = isEdited(app, folder);
  const history = readTextIfPresent(historyPath(folder)) ?? "";
  const logged = new Set(parseHistory(history).map(({ entry }) => `${entry?.sessionId} ${entry?.untilMs}`));
  const due = [...realSessions(app.db, app.project.rowId, -1).filter(({ id }) => id !== latest.id), latest]
    .filter((session) => !logged.has(`${session.id} ${session.activeAtMs}`) && isDue(session))
    .sort((a, b) => a.activeAtMs - b.activeAtMs);
  let entries = history ? (history.endsWith("\n") ? "" : "\n\n") : "# History\n\n";
  for (const session of due) entries += await markedEntryOf(app, session);

  // Only a new folder is hidden from git: a missing .gitignore in an old one is the user's decision.
  const own = dirname(contextPath(folder));
  if (mkdirSync(own, { recursive: true })) writeFileSync(join(own, ".gitignore"), IGNORE_ALL);
  const before = savedFolder(app.db, folder) ?? {
    folder,
    contextHash: null,
    contextSessionId: null,
    sessionIds: [],
  };
  const saved = { ...before, sessionIds: [...before.sessionIds, ...due.map(({ id }) => id)] };
  recordSavedFolder(app.db, saved);
  if (due.length > 0) appendFileSync(historyPath(folder), entries);
  if (!edited) await writeContext(app, saved, latest);
  return due.length;
}

async function writeContext(app: App, saved: SavedFolder, session: Session): Promise<void> {
  const text = `${await briefText(app, session)}\n`;
  if (text !== readTextIfPresent(contextPath(saved.folder))) writeAtomically(contextPath(saved.folder), text);
  recordSavedFolder(app.db, { ...saved, contextHash: hashOf(text), contextSessionId: session.id });
}

async function rewriteContext(app: App, saved: SavedFolder): Promise<boolean> {
  if (isEdited(app, saved.folder)) return false;
  const session = saved.contextSessionId ? sessionById(app.db, saved.contextSessionId) : undefined;
  if (session?.lastTurnId) await writeContext(app, saved, session);
  else rmSync(contextPath(saved.folder));
  return true;
}

/** Teammates' entries and text that people wrote stay. Of a session's entries, the last stands for all. */
async function rewriteHistory(app: App, saved: SavedFolder): Promise<boolean> {
  const before = readTextIfPresent(historyPath(saved.folder)) ?? "";
  const stretches = parseHistory(before);
  const ours = new Set(saved.sessionIds);
  const lastEntries = new Map(stretches.map(({ entry }) => [entry?.sessionId, entry]));
  let text = "";
  let cleared = !stretches.some(({ rest }) => rest.startsWith("<!-- keepsake session "));
  for (const { entry, rest } of stretches) {
    const session = entry && sessionById(app.db, entry.sessionId);
    if (entry && (entry.edited || !(session || ours.has(entry.sessionId)))) {
      text += entry.text;
      cleared &&= !entry.edited;
    } else if (session?.lastTurnId && lastEntries.get(session.id) === entry) {
      text += await markedEntryOf(app, session);
    }
    text += rest;
  }
  if (text !== before) writeAtomically(historyPath(saved.folder), text);
  return cleared;
}
