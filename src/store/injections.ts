import type { Database } from "bun:sqlite";

import type { HookContext } from "../base/hook-event";
import type { OfferKind } from "../base/offer";

export type ContextId = Pick<HookContext, "sessionId" | "subagentId">;

/** What a context holds of one injection. */
export interface Held {
  event: string;
  atMs: number;
  kind: OfferKind | "notice";
  tokens: number;
  keys: string[];
}

export interface Injection extends Held, ContextId {
  summary: string;
  reason: string;
  text: string;
}

/** Since the context was last compacted or cleared. */
export function heldIn(db: Database, context: ContextId): Held[] {
  return db
    .query<Omit<Held, "keys"> & { keys: string }, [string, string]>(
      `SELECT event, at_ms AS atMs, kind, tokens, keys FROM injections
       WHERE session_id = ? AND subagent_id = ? AND live`,
    )
    .all(context.sessionId, context.subagentId ?? "")
    .map((row) => ({ ...row, keys: JSON.parse(row.keys) }));
}

export function insertInjection(db: Database, projectRowId: number, injection: Injection): void {
  const { sessionId, subagentId = "", event, atMs, kind, tokens, keys, summary, reason, text } = injection;
  db.query(
    `INSERT INTO injections
       (project_row_id, session_id, subagent_id, event, at_ms, kind, tokens, keys, summary, reason, text)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  ).run(
    projectRowId,
    sessionId,
    subagentId,
    event,
    atMs,
    kind,
    tokens,
    JSON.stringify(keys),
    summary,
    reason,
    text,
  );
}

/** Empties a context, but for what hooks of the same event have put there since `sinceMs`. */
export function resetContext(db: Database, context: ContextId, event: string, sinceMs: number): void {
  db.query(
    `UPDATE injections SET live = 0
     WHERE session_id = ? AND subagent_id = ? AND live AND NOT (event = ? AND at_ms >= ?)`,
  ).run(context.sessionId, context.subagentId ?? "", event, sinceMs);
}

/** Newest first. */
export function recentInjections(db: Database, projectRowId: number, limit: number): Injection[] {
  return db
    .query<Omit<Injection, "keys"> & { keys: string }, [number, number]>(
      `SELECT session_id AS sessionId, subagent_id AS subagentId, event, at_ms AS atMs, kind, tokens, keys,
         summary, reason, text
       FROM injections WHERE project_row_id = ? AND kind != 'notice' ORDER BY id DESC LIMIT ?`,
    )
    .all(projectRowId, limit)
    .map((row) => ({ ...row, subagentId: row.subagentId || undefined, keys: JSON.parse(row.keys) }));
}

/** Texts go early, because they are most of the size. The rest stays while a session may still be resumed. */
export function pruneInjections(db: Database, keptTexts: number, beforeMs: number): void {
  db.query("DELETE FROM injections WHERE at_ms < ?").run(beforeMs);
  db.query(
    `UPDATE injections SET text = ''
     WHERE text != '' AND id <= (SELECT id FROM injections ORDER BY id DESC LIMIT 1 OFFSET ?)`,
  ).run(keptTexts);
}

/** Leaves no copy of anything that has left the store. Running contexts still know what they hold. */
export function eraseInjectionTexts(db: Database): void {
  db.run("UPDATE injections SET text = '', summary = '', reason = ''");
  db.run("DELETE FROM directives WHERE NOT instr((SELECT text FROM turns WHERE id = turn_id), text)");
  db.run("DELETE FROM histories");
}
