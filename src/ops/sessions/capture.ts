/** Reads what is new in a transcript. Each part commits together with the position that covers it. */
import { isAbsolute } from "node:path";

import type { Agent, Transcript, TranscriptPart, Transcripts } from "../../agents/agent";
import { DAY_MS } from "../../base/dates";
import type { Turn } from "../../base/turn";
import { branchHistory } from "../../git/reflog";
import { cursorOf, saveCursor } from "../../store/cursors";
import { write } from "../../store/database";
import { projectByRowId } from "../../store/projects";
import { sessionById } from "../../store/sessions";
import { type App, appAt } from "../app";
import { storeTurns } from "./store-turns";

const NAME_CHARS = 500;
const PATH_CHARS = 4096;

export interface Source {
  agent: Agent;
  reader: Transcripts;
  transcript: Transcript;
}

export interface Captured {
  turns: number;
  badLines: number;
  /** False when more is waiting. */
  finished: boolean;
}

/** `fallbackCwd` serves for a transcript that does not say where it ran. */
export function capturePart(app: App, source: Source, limitBytes: number, fallbackCwd: string): Captured {
  const { db } = app;
  const { sessionId, stamp } = source.transcript;
  const cursor = cursorOf(db, sessionId);
  if (cursor?.stamp === stamp) return { turns: 0, badLines: 0, finished: true };

  const part = source.reader.read(source.transcript, cursor?.position, limitBytes);
  for (const turn of part.turns) makePlausible(turn, source.transcript);
  const session = sessionById(db, sessionId);
  const there = session
    ? appAt(app, session.folder, projectByRowId(db, session.projectRowId))
    : appAt(app, launchFolder(part, fallbackCwd));
  if (source.reader.lacksBranches) addBranches(there, part.turns);
  // Finding a new project may run git, which must not hold the write lock.
  const hasContent = (session !== undefined || part.turns.length > 0) && Boolean(there.project);

  return write(db, () => {
    const readByAnother = cursorOf(db, sessionId)?.position !== cursor?.position;
    if (readByAnother) return { turns: 0, badLines: 0, finished: false };
    const turns = hasContent ? storeTurns(there, { ...part, sessionId, agent: source.agent.name }) : 0;
    saveCursor(db, {
      sessionId,
      position: part.position,
      stamp: part.finished ? stamp : undefined,
      badLines: (cursor?.badLines ?? 0) + part.badLines,
    });
    return { turns, badLines: part.badLines, finished: part.finished };
  });
}

/** A path of another system, such as `C:\code` on Linux, would lead into the folder that we happen to run in. */
export function launchFolder({ cwd }: TranscriptPart, fallback: string): string {
  return cwd && isAbsolute(cwd) && cwd.length < PATH_CHARS ? cwd : fallback;
}

/** A damaged date would make its session the latest for ever, and it or a damaged name would spoil a backup. */
function makePlausible(turn: Turn, { modifiedAtMs }: Transcript): void {
  const isTime = turn.atMs > 0 && turn.atMs < Math.max(modifiedAtMs, Date.now()) + DAY_MS;
  turn.atMs = Math.floor(isTime ? turn.atMs : modifiedAtMs);
  turn.key = shortName(turn.key);
  turn.follows &&= shortName(turn.follows);
  turn.branch &&= shortName(turn.branch);
}

function shortName(name: string): string {
  return name.length > NAME_CHARS ? Bun.hash(name).toString(36) : name;
}

function addBranches({ place }: App, turns: readonly Turn[]): void {
  if (!place.repository || turns.length === 0) return;
  const branchAt = branchHistory(place.repository);
  for (const turn of turns) turn.branch = branchAt(turn.atMs) ?? turn.branch;
}
