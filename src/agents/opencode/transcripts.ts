/** Finds and reads OpenCode's sessions. A position is the time and id of the last message that was read. */
import type { Database } from "bun:sqlite";

import type { Turn } from "../../base/turn";
import type { Transcript, TranscriptPart, Transcripts } from "../agent";
import { type Fields, fieldsOf } from "../fields";
import { parseRecord } from "../lines";
import * as database from "./database";
import type { MessageRow, SessionRow } from "./database";
import { messageSteps } from "./transcripts-parts";

const PAGE_MESSAGES = 64;
/** For progress bars only. */
const TYPICAL_MESSAGE_BYTES = 4096;

export const transcripts: Transcripts = {
  lacksBranches: true,

  find() {
    return database
      .databasePaths()
      .flatMap((path) => database.reading(path, database.allSessions).map((row) => transcriptOf(path, row)));
  },

  of({ sessionId }) {
    for (const path of database.databasePaths()) {
      const row = database.reading(path, (db) => database.sessionById(db, sessionId));
      if (row) return transcriptOf(path, row);
    }
    return undefined;
  },

  read({ path, sessionId }, position = "0 ", limitBytes) {
    return database.reading(path, (db) => {
      const session = database.sessionById(db, sessionId);
      const part: TranscriptPart = { turns: [], position, finished: true, badLines: 0 };
      if (!session) return part;
      readMessages(db, session, part, limitBytes);
      const title = session.title.startsWith("New session - ") ? undefined : session.title;
      return { ...part, cwd: session.directory, title, scripted: isScripted(session) };
    });
  },
};

function transcriptOf(path: string, { id, messageCount, updatedAtMs }: SessionRow): Transcript {
  const stamp = `${messageCount}:${updatedAtMs}`;
  return {
    sessionId: id,
    path,
    stamp,
    modifiedAtMs: updatedAtMs,
    sizeBytes: messageCount * TYPICAL_MESSAGE_BYTES,
  };
}

/** `opencode run` forbids the model to ask questions. */
function isScripted({ permission }: SessionRow): boolean {
  return permission?.includes('"permission":"question","pattern":"*","action":"deny"') ?? false;
}

function readMessages(db: Database, session: SessionRow, part: TranscriptPart, limitBytes: number): void {
  function parse(json: string): Fields {
    try {
      return parseRecord(json);
    } catch {
      part.badLines++;
      return {};
    }
  }

  let readBytes = 0;
  for (const row of messagesFrom(db, session.id, part.position)) {
    part.finished = readBytes === 0 || readBytes < limitBytes;
    if (!part.finished) return;
    const message = parse(row.data);
    const parts = database.partsOf(db, row.id);
    // One that a killed client left unfinished is passed once the model has been called again.
    const isUnfinished =
      message.role === "assistant" ? !fieldsOf(message.time).completed : parts.length === 0;
    if (message.role && isUnfinished && !database.neighbourId(db, session.id, row, "after", "assistant"))
      return;

    part.turns.push(...turnsOf(db, session, row, message, parts.map(parse)));
    part.position = `${row.createdAtMs} ${row.id}`;
    readBytes += parts.reduce((sum, json) => sum + json.length, row.data.length);
  }
}

function* messagesFrom(db: Database, sessionId: string, position: string): Generator<MessageRow> {
  const [atMs, id = ""] = position.split(" ");
  let after: Omit<MessageRow, "data"> | undefined = { createdAtMs: Number(atMs) || 0, id };
  while (after) {
    const page = database.messagesAfter(db, sessionId, after.createdAtMs, after.id, PAGE_MESSAGES);
    yield* page;
    after = page[PAGE_MESSAGES - 1];
  }
}

function turnsOf(
  db: Database,
  session: SessionRow,
  row: MessageRow,
  message: Fields,
  parts: Fields[],
): Turn[] {
  // An undone message is deleted, so the prompt that replaces it follows the same one.
  const follows =
    message.role === "user"
      ? (database.neighbourId(db, session.id, row, "before", "user") ?? "start")
      : undefined;
  return messageSteps(message, parts, isScripted(session)).map((step, index) => ({
    ...step,
    // A fork gives its copies new ids, but keeps their times.
    key: `opencode:${row.createdAtMs}:${Bun.hash(session.directory + step.text).toString(36)}#${index}`,
    atMs: row.createdAtMs,
    follows,
  }));
}
