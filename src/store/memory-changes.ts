/** The record of what each operation changed, from which `undo` works. */
import type { Database } from "bun:sqlite";

import type { Caller, Memory, MemoryState } from "../base/memory";
import { fromRow } from "./rows";

export interface Change {
  id: number;
  /** The operation's name, such as `merge`. */
  action: string;
  atMs: number;
  caller: Caller;
  projectRowId: number;
  undone: boolean;
}

export interface ChangedMemory {
  rowId: number;
  /** Absent when the change created the memory. */
  before?: MemoryState & { version: number };
}

const SELECT =
  "SELECT id, action, at_ms AS atMs, caller, project_row_id AS projectRowId, undone FROM memory_changes";

export function recordChange(
  db: Database,
  change: Omit<Change, "id" | "undone">,
  changed: readonly { rowId: number; before?: Memory }[],
): number {
  const { lastInsertRowid: id } = db
    .query("INSERT INTO memory_changes (action, at_ms, caller, project_row_id) VALUES (?, ?, ?, ?)")
    .run(change.action, change.atMs, change.caller, change.projectRowId);
  for (const { rowId, before } of changed) {
    const state = before ? JSON.stringify(stateOf(before)) : null;
    db.query("INSERT INTO changed_memories VALUES (?, ?, ?)").run(id, rowId, state);
  }
  return Number(id);
}

export function changeById(db: Database, id: number): Change | undefined {
  return select(db, "id = ?", id)[0];
}

/** Latest first. */
export function changesIn(db: Database, projectRowId: number, limit: number): Change[] {
  return select(db, "project_row_id = ? ORDER BY id DESC LIMIT ?", projectRowId, limit);
}

export function lastStandingChangeIn(db: Database, projectRowId: number): Change | undefined {
  return select(db, "project_row_id = ? AND NOT undone ORDER BY id DESC LIMIT 1", projectRowId)[0];
}

/** Latest first. */
export function changesOf(db: Database, memoryRowId: number): Change[] {
  const touching = "SELECT change_id FROM changed_memories WHERE memory_row_id = ?";
  return select(db, `id IN (${touching}) ORDER BY id DESC`, memoryRowId);
}

/** In the order that the operation gave them, its main subject first. */
export function changedMemories(db: Database, changeId: number): ChangedMemory[] {
  return db
    .query<{ rowId: number; before: string | null }, [number]>(
      "SELECT memory_row_id AS rowId, before FROM changed_memories WHERE change_id = ? ORDER BY changed_memories.rowid",
    )
    .all(changeId)
    .map(({ rowId, before }) => ({ rowId, before: before === null ? undefined : JSON.parse(before) }));
}

export function markUndone(db: Database, changeId: number): void {
  db.query("UPDATE memory_changes SET undone = 1 WHERE id = ?").run(changeId);
}

export function moveChanges(db: Database, fromProjectRowId: number, toProjectRowId: number): void {
  const owners = [fromProjectRowId, toProjectRowId];
  db.query("UPDATE memory_changes SET project_row_id = ?2 WHERE project_row_id = ?1").run(...owners);
  db.query(
    `UPDATE changed_memories SET before = json_set(before, '$.ownerId', ?2)
     WHERE json_extract(before, '$.ownerId') = ?1`,
  ).run(...owners);
}

function stateOf(memory: Memory): MemoryState & { version: number } {
  const { version, ownerId, status, pinned, team, author, links } = memory;
  const { createdAtMs, updatedAtMs, usefulCount, notUsefulCount } = memory;
  return {
    version,
    ownerId,
    status,
    pinned,
    team,
    author,
    links,
    createdAtMs,
    updatedAtMs,
    usefulCount,
    notUsefulCount,
  };
}

function select(db: Database, condition: string, ...values: number[]): Change[] {
  return db
    .query(`${SELECT} WHERE ${condition}`)
    .all(...values)
    .map((row) => fromRow<Change>(row, ["undone"]));
}
