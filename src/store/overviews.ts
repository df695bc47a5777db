/** Summaries of many rows at once, for charts, outlines and the graph. */

import type { Database } from "bun:sqlite";

import type { LinkType } from "../base/memory";
import type { OfferKind } from "../base/offer";
import { TURN_IDS_OF_SESSION } from "./turns";

export interface SessionMark {
  activeAtMs: number;
  branch: string | null;
  promptCount: number;
}

export interface InjectionTotal {
  kind: OfferKind;
  count: number;
  tokens: number;
}

export interface MemoryPoint {
  id: string;
  title: string;
  tags: string[];
  pinned: boolean;
  team: boolean;
}

export interface MemoryEdge {
  from: string;
  to: string;
  type: LinkType;
}

/** Newest first. Without a project, those of all. */
export function sessionMarks(db: Database, projectRowId?: number): SessionMark[] {
  return db
    .query<SessionMark, [number | null]>(
      `SELECT active_at_ms AS activeAtMs, branch, prompt_count AS promptCount FROM sessions
       WHERE last_turn_id > 0 AND (?1 IS NULL OR project_row_id = ?1) ORDER BY active_at_ms DESC`,
    )
    .all(projectRowId ?? null);
}

export function countTurnsOf(db: Database, sessionRowId: number): number {
  return db
    .query<{ count: number }, [number]>(`SELECT count(*) AS count FROM (${TURN_IDS_OF_SESSION})`)
    .get(sessionRowId)!.count;
}

/** In the order they were asked. */
export function promptOpenings(
  db: Database,
  sessionRowId: number,
  chars: number,
): { id: number; text: string }[] {
  return db
    .query<{ id: number; text: string }, [number, number]>(
      `SELECT id, substr(text, 1, ?2) AS text FROM turns
       WHERE id IN (${TURN_IDS_OF_SESSION}) AND +kind = 'prompt' ORDER BY id`,
    )
    .all(sessionRowId, chars);
}

/** The costliest kind first. */
export function injectionTotals(
  db: Database,
  projectRowId: number,
  sinceMs: number,
): { kinds: InjectionTotal[]; sessions: number } {
  const matching = "FROM injections WHERE project_row_id = ? AND at_ms >= ? AND kind != 'notice'";
  return {
    kinds: db
      .query<InjectionTotal, [number, number]>(
        `SELECT kind, count(*) AS count, sum(tokens) AS tokens ${matching} GROUP BY kind ORDER BY 3 DESC`,
      )
      .all(projectRowId, sinceMs),
    sessions: db
      .query<{ count: number }, [number, number]>(`SELECT count(DISTINCT session_id) AS count ${matching}`)
      .get(projectRowId, sinceMs)!.count,
  };
}

/** Active ones, the latest changed first. */
export function memoryPoints(db: Database, owners: readonly number[], limit: number): MemoryPoint[] {
  const rows = db
    .query(
      `SELECT id, title, tags, pinned, team FROM memories m
       JOIN memory_versions v ON v.memory_row_id = m.row_id AND v.version = m.version
       WHERE owner_id IN (SELECT value FROM json_each(?)) AND status = 'active'
       ORDER BY updated_at_ms DESC LIMIT ?`,
    )
    .values(JSON.stringify(owners), limit) as [string, string, string, number, number][];
  return rows.map(([id, title, tags, pinned, team]) => ({
    id,
    title,
    tags: JSON.parse(tags),
    pinned: pinned === 1,
    team: team === 1,
  }));
}

export function memoryEdges(db: Database, owners: readonly number[]): MemoryEdge[] {
  return db
    .query<MemoryEdge, [string]>(
      `SELECT id AS "from", target_id AS "to", type FROM memories JOIN memory_links ON source_row_id = row_id
       WHERE owner_id IN (SELECT value FROM json_each(?)) AND status = 'active'`,
    )
    .all(JSON.stringify(owners));
}
