/** All that we ask of OpenCode's database, which is only ever opened for reading. */
import { constants, Database } from "bun:sqlite";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

import { errorMessage, UserError } from "../../base/errors";
import { homeFolder } from "../../base/paths";
import { namesIn } from "../transcript-files";

export interface SessionRow {
  id: string;
  directory: string;
  title: string;
  permission: string | null;
  messageCount: number;
  updatedAtMs: number;
}

export interface MessageRow {
  id: string;
  createdAtMs: number;
  data: string;
}

/** A subagent's session has a parent, which gets its result. */
const SESSIONS = `SELECT id, directory, title, permission,
    (SELECT count(*) FROM message WHERE session_id = session.id) AS messageCount,
    (SELECT max(session.time_updated, coalesce(max(time_updated), 0)) FROM
      (SELECT time_updated FROM message WHERE session_id = session.id ORDER BY time_created DESC LIMIT 8)
    ) AS updatedAtMs
  FROM session WHERE parent_id IS NULL`;

/** Each release channel has a database of its own. */
export function databasePaths(): string[] {
  const folder = resolve(process.env.XDG_DATA_HOME || join(homeFolder(), ".local", "share"), "opencode");
  const names = [process.env.OPENCODE_DB, ...namesIn(folder).filter((name) => /^opencode.*\.db$/.test(name))];
  return [...new Set(names.flatMap((name) => (name ? resolve(folder, name) : [])))].filter(existsSync);
}

/** Runs `read` on one snapshot. A fault is named as OpenCode's, so that it is not taken for one of our store. */
export function reading<Result>(path: string, read: (db: Database) => Result): Result {
  // Even a reader leaves side files behind, unless it takes the file as unchanging. With no log, nobody has it open.
  const uri = `${Bun.pathToFileURL(path).href}${existsSync(`${path}-wal`) ? "" : "?immutable=1"}`;
  try {
    using db = new Database(uri, constants.SQLITE_OPEN_READONLY | constants.SQLITE_OPEN_URI);
    db.run("PRAGMA busy_timeout = 1000; BEGIN");
    return read(db);
  } catch (cause) {
    throw new UserError(`OpenCode's database ${path} cannot be read: ${errorMessage(cause)}.`, {
      remedy: "Check that OpenCode itself starts, and that keepsake is up to date.",
      cause,
    });
  }
}

export function allSessions(db: Database): SessionRow[] {
  return db.query<SessionRow, []>(SESSIONS).all();
}

export function sessionById(db: Database, id: string): SessionRow | undefined {
  return db.query<SessionRow, [string]>(`${SESSIONS} AND id = ?`).get(id) ?? undefined;
}

export function messagesAfter(
  db: Database,
  sessionId: string,
  createdAtMs: number,
  id: string,
  limit: number,
): MessageRow[] {
  return db
    .query<MessageRow, [string, number, string, number]>(
      `SELECT id, time_created AS createdAtMs, data FROM message
       WHERE session_id = ? AND (time_created, id) > (?, ?) ORDER BY time_created, id LIMIT ?`,
    )
    .all(sessionId, createdAtMs, id, limit);
}

/** The id of the nearest message of a role before or after this one. */
export function neighbourId(
  db: Database,
  sessionId: string,
  { createdAtMs, id }: MessageRow,
  side: "before" | "after",
  role: "user" | "assistant",
): string | undefined {
  const [comparison, order] = side === "before" ? ["<", "DESC"] : [">", "ASC"];
  return db
    .query<{ id: string }, [string, number, string, string]>(
      `SELECT id FROM message WHERE session_id = ? AND (time_created, id) ${comparison} (?, ?)
         AND iif(json_valid(data), json_extract(data, '$.role'), NULL) = ?
       ORDER BY time_created ${order}, id ${order} LIMIT 1`,
    )
    .get(sessionId, createdAtMs, id, role)?.id;
}

export function partsOf(db: Database, messageId: string): string[] {
  const parts = db.query<{ data: string }, [string]>(
    "SELECT data FROM part WHERE message_id = ? ORDER BY id",
  );
  return parts.all(messageId).map(({ data }) => data);
}
