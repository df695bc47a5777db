/** Memory that checks itself: how the files that a text names have moved on since it was written. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

import { formatDay } from "../../base/dates";
import type { Memory } from "../../base/memory";
import type { Passage } from "../../base/passage";
import type { Session } from "../../base/turn";
import { counted, oneLine } from "../../base/wording";
import { fileWords } from "../../markdown/named-files";
import { changesTo, commitFates, type History, pathsEndingWith } from "../../store/history";
import { memoryByRowId } from "../../store/memories";
import { firstSaidAtMs } from "../../store/memory-versions";
import { sessionByRowId } from "../../store/sessions";
import { hasEdited, turnById } from "../../store/turns";
import type { App } from "../app";
import { pathWithin } from "../sessions/prepare-turn";
import { currentHistory } from "./history";

const REWOUND = "rewound: the user went back to before this";

const MAX_NAMES = 40;
const MAX_RENAMES = 10;
const SHOWN_ON_A_HIT = 3;
const SHOWN_ON_A_BRIEF = 6;

export type Drift = { path: string } & (
  | { change: "renamed"; to: string }
  | { change: "deleted" | "missing" }
  | { change: "changed"; commits: number }
);

export interface Check {
  /** Such as `src/a.ts renamed to src/b.ts`. */
  labels: string[];
  /** The work was reverted or rewound, so it should rank lower. */
  undone: boolean;
}

/** Renamed and deleted files come first. A `session` settles which file a bare name means. */
export function fileDrift(app: App, text: string, sinceMs: number, session?: Session): Drift[] {
  return driftOf(app, [...new Set(fileWords(text).map(({ path }) => path))], sinceMs, session);
}

/** What became of the files that a memory names. A global one may mean any project's, so it gets no label. */
export function checkMemory(app: App, memory: Memory): string[] {
  if (memory.ownerId !== app.project.rowId) return [];
  const drifts = fileDrift(app, `${memory.title}\n${memory.content}`, firstSaidAtMs(app.db, memory));
  return drifts.slice(0, SHOWN_ON_A_HIT).map(describeDrift);
}

/** What a reader of a passage should know before relying on it. Only the current project's files are checked. */
export function checkPassage(app: App, passage: Passage): Check {
  const memory = passage.shelf.kind === "memories" && memoryByRowId(app.db, passage.sourceId);
  if (memory) return { labels: checkMemory(app, memory), undone: false };
  const session = passage.shelf.kind === "sessions" ? sessionByRowId(app.db, passage.sourceId) : undefined;
  const rewound = passage.turnId && turnById(app.db, passage.turnId)?.rewound ? REWOUND : undefined;
  if (session && session.projectRowId !== app.project.rowId)
    return { labels: rewound ? [rewound] : [], undone: Boolean(rewound) };
  const undoing = rewound ?? (session && passage.turnId ? revertOf(app, session, passage.turnId) : undefined);
  // A session's own later commits are the work that the passage speaks of.
  const drifts = fileDrift(app, passage.text, session?.activeAtMs ?? passage.atMs, session);
  const labels = [...(undoing ? [undoing] : []), ...drifts.slice(0, SHOWN_ON_A_HIT).map(describeDrift)];
  return { labels, undone: undoing !== undefined };
}

/** One line on what became of a session's files and commits; empty when they stand as it left them. */
export function checkSession(app: App, session: Session, files: readonly string[]): string {
  if (session.projectRowId !== app.project.rowId) return "";
  const history = currentHistory(app);
  const reverted = (history ? commitFates(app.db, history.id, session.rowId) : []).flatMap(
    ({ subject, revertedAtMs }) => (revertedAtMs ? [`"${oneLine(subject, 50)}" was reverted`] : []),
  );
  const drifts = driftOf(app, files, session.activeAtMs, session).map(describeDrift);
  const labels = [...reverted, ...drifts].slice(0, SHOWN_ON_A_BRIEF);
  return labels.length > 0 ? `Since then: ${labels.join("; ")}.` : "";
}

export function describeDrift(drift: Drift): string {
  if (drift.change === "renamed") return `${drift.path} renamed to ${drift.to}`;
  if (drift.change === "changed") return `${drift.path} changed in ${counted(drift.commits, "commit")} since`;
  return `${drift.path} ${drift.change === "deleted" ? "deleted" : "moved or deleted"}`;
}

/** The work of a turn is in the session's next commit, or for a closing remark, in its last. */
function revertOf(app: App, session: Session, turnId: number): string | undefined {
  const history = currentHistory(app);
  const commits = history ? commitFates(app.db, history.id, session.rowId) : [];
  const { revertedAtMs } = commits.find((commit) => commit.turnId >= turnId) ?? commits.at(-1) ?? {};
  return revertedAtMs ? `reverted on ${formatDay(revertedAtMs)}` : undefined;
}

function driftOf(app: App, names: readonly string[], sinceMs: number, session?: Session): Drift[] {
  if (names.length === 0) return [];
  const history = currentHistory(app);
  const drifts = new Map<string, Drift>();
  for (const name of names.slice(0, MAX_NAMES)) {
    const within = pathWithin(session?.folder ?? app.place.folder, name);
    const drift = history
      ? driftInHistory(app, history, within, sinceMs, session)
      : driftOnDisk(app, within, session);
    if (drift) drifts.set(drift.path, drift);
  }
  return [...drifts.values()].sort((a, b) => Number(a.change === "changed") - Number(b.change === "changed"));
}

function driftInHistory(
  app: App,
  history: History,
  name: string,
  sinceMs: number,
  session?: Session,
): Drift | undefined {
  const present = (path: string): boolean => existsSync(join(history.worktree, path));
  const paths = pathsEndingWith(app.db, history.id, name);
  const edited =
    paths.length > 1 && session ? paths.filter((one) => hasEdited(app.db, session.rowId, one)) : [];
  const [path, another] = paths.includes(name) || present(name) ? [name] : edited.length > 0 ? edited : paths;
  if (!path || another) return undefined;

  const changes = changesTo(app.db, history.id, path, sinceMs);
  if (present(path))
    return changes.length > 0 ? { path, change: "changed", commits: changes.length } : undefined;
  if (!(changes[0] ?? changesTo(app.db, history.id, path, 0)[0])?.removed) return { path, change: "missing" };
  // A file that was gone already is no news to the text.
  if (changes.length === 0) return undefined;
  let to = changes[0]?.renamedTo;
  for (let renames = 0; to && !present(to) && renames < MAX_RENAMES; renames++)
    to = changesTo(app.db, history.id, to, 0)[0]?.renamedTo;
  return to && present(to) ? { path, change: "renamed", to } : { path, change: "deleted" };
}

/** Without git, only a session's own edit shows that there ever was such a file. */
function driftOnDisk(app: App, path: string, session?: Session): Drift | undefined {
  const file = join(app.place.folder, path);
  const gone = session && !existsSync(file) && existsSync(dirname(file));
  return gone && !app.place.repository && hasEdited(app.db, session.rowId, path)
    ? { path, change: "deleted" }
    : undefined;
}
