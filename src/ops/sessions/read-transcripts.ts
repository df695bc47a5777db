import { dirname } from "node:path";

import { allAgents } from "../../agents/registry";
import { configFoldersOf } from "../../base/config-folders";
import { errorCode, errorMessage } from "../../base/errors";
import { logFailure } from "../../base/log";
import { createRedactor } from "../../redact/redact";
import { allCursors } from "../../store/cursors";
import { chooseSqlite, tuneForBulk } from "../../store/database";
import type { App } from "../app";
import { capturePart, type Source } from "./capture";

/** Small enough that a hook never waits long for the write lock. */
const PART_BYTES = 4 * 1024 * 1024;
const BULK_BYTES = 16 * PART_BYTES;

export interface TranscriptsRead {
  transcripts: number;
  turns: number;
  badLines: number;
  /** One line for each transcript that could not be read. */
  failures: string[];
}

/** Every agent's transcripts, newest first. Of two files of one session, the newer counts. */
export async function findTranscripts(app: Pick<App, "paths">): Promise<Source[]> {
  const sources: Source[] = [];
  // An agent may keep its sessions in SQLite.
  chooseSqlite(app.paths);
  for (const agent of await allAgents()) {
    const reader = await agent.transcripts();
    for (const folder of configFoldersOf(app.paths, agent)) {
      try {
        for (const transcript of reader.find(folder)) sources.push({ agent, reader, transcript });
      } catch (error) {
        logFailure(app.paths, `reading ${folder}`, error, createRedactor([]));
      }
    }
  }
  sources.sort((a, b) => a.transcript.modifiedAtMs - b.transcript.modifiedAtMs);
  return [...new Map(sources.map((source) => [source.transcript.sessionId, source])).values()].reverse();
}

/** Those of `sources` that hold something which the store has not read. */
export function unreadOf(app: App, sources: readonly Source[]): Source[] {
  const cursors = allCursors(app.db);
  return sources.filter(({ transcript }) => cursors.get(transcript.sessionId)?.stamp !== transcript.stamp);
}

export async function readTranscripts(
  app: App,
  sources: readonly Source[],
  onProgress: (doneBytes: number, totalBytes: number) => Promise<void>,
): Promise<TranscriptsRead> {
  const unread = unreadOf(app, sources);
  const totalBytes = unread.reduce((sum, source) => sum + source.transcript.sizeBytes, 0);
  const read: TranscriptsRead = { transcripts: 0, turns: 0, badLines: 0, failures: [] };
  using _bulk = totalBytes > BULK_BYTES ? tuneForBulk(app.db) : undefined;
  let doneBytes = 0;
  for (const source of unread) {
    const { path, sizeBytes } = source.transcript;
    for (let parts = 1, finished = false; !finished; parts++) {
      try {
        const part = capturePart(app, source, PART_BYTES, dirname(path));
        read.turns += part.turns;
        read.badLines += part.badLines;
        finished = part.finished;
        if (finished) read.transcripts++;
      } catch (error) {
        // A fault of the store would only repeat; one transcript's must not hold up the others.
        if (errorCode(error)?.startsWith("SQLITE")) throw error;
        logFailure(app.paths, `reading ${path}`, error, app.redact);
        read.failures.push(`${path}: ${errorMessage(error)}`);
        finished = true;
      }
      await onProgress(doneBytes + Math.min(sizeBytes, parts * PART_BYTES), totalBytes);
    }
    doneBytes += sizeBytes;
  }
  return read;
}
