/** Writes memories and keeps their names, tags and passages in step. It all belongs in the caller's transaction. */
import type { Database } from "bun:sqlite";

import { UserError } from "../base/errors";
import { isSameText, isSameWording, type Memory, type MemoryDraft, nameKey, shortId } from "../base/memory";
import type { Indexable } from "../base/passage";
import { memoryByName } from "./memories";
import { nextVersion, putVersion } from "./memory-versions";
import { indexTexts, removeSource } from "./passages";

export interface MemoryWrite {
  /** Absent for a new memory. */
  before?: Memory;
  after: MemoryDraft;
  /** A stored version that holds the text of `after`. Without it, a changed text becomes a new version. */
  version?: number;
}

export function writeMemories(db: Database, writes: readonly MemoryWrite[]): Memory[] {
  // Every name is given up first, because it may pass from one of these memories to another.
  for (const { before } of writes) {
    if (!before) continue;
    db.query("DELETE FROM memory_names WHERE memory_row_id = ?").run(before.rowId);
    db.query("DELETE FROM memory_tags WHERE memory_row_id = ?").run(before.rowId);
  }
  const texts: Indexable[] = [];
  const memories = writes.map((write) => {
    const { before } = write;
    const memory = putMemory(db, write);
    const active = memory.status === "active";
    if (active) claimNames(db, memory);
    if (
      before?.status === memory.status &&
      before.ownerId === memory.ownerId &&
      isSameWording(before, memory)
    ) {
      return memory;
    }
    if (before) removeSource(db, "memories", memory.rowId);
    if (active) texts.push(...indexables(memory));
    return memory;
  });
  indexTexts(db, texts);
  return memories;
}

/** Leaves nothing: no version, link, passage or record for `undo`. */
export function eraseMemories(db: Database, rowIds: readonly number[]): void {
  for (const rowId of rowIds) {
    removeSource(db, "memories", rowId);
    db.query("DELETE FROM memory_links WHERE target_id = (SELECT id FROM memories WHERE row_id = ?)").run(
      rowId,
    );
    db.query("DELETE FROM memories WHERE row_id = ?").run(rowId);
  }
  db.run("DELETE FROM memory_changes WHERE id NOT IN (SELECT change_id FROM changed_memories)");
}

export function countRecalls(db: Database, rowIds: readonly number[], atMs: number): void {
  db.query(
    `UPDATE memories SET recall_count = recall_count + 1, recalled_at_ms = ?
     WHERE row_id IN (SELECT value FROM json_each(?))`,
  ).run(atMs, JSON.stringify(rowIds));
}

function putMemory(db: Database, { before, after, version: stored }: MemoryWrite): Memory {
  const kept = stored ?? (before && isSameText(before, after) ? before.version : undefined);
  const version = kept ?? (before ? nextVersion(db, before.rowId) : 1);
  const { rowId } = db
    .query<{ rowId: number }, (string | number | boolean | null)[]>(
      `INSERT INTO memories VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)
       ON CONFLICT (row_id) DO UPDATE SET
         (owner_id, version, status, pinned, team, author, created_at_ms, updated_at_ms, useful_count,
          not_useful_count, recall_count, recalled_at_ms) = (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)
       RETURNING row_id AS rowId`,
    )
    .get(
      before?.rowId ?? null,
      after.id,
      after.ownerId,
      version,
      after.status,
      after.pinned,
      after.team,
      after.author,
      after.createdAtMs,
      after.updatedAtMs,
      after.usefulCount,
      after.notUsefulCount,
      after.recallCount,
      after.recalledAtMs ?? null,
    )!;
  if (kept === undefined) putVersion(db, { ...after, memoryRowId: rowId, version, atMs: after.updatedAtMs });
  if (before) db.query("DELETE FROM memory_links WHERE source_row_id = ?").run(rowId);
  for (const { targetId, type, atMs } of after.links) {
    db.query("INSERT OR IGNORE INTO memory_links VALUES (?, ?, ?, ?)").run(rowId, targetId, type, atMs);
  }
  return { ...after, rowId, version };
}

function claimNames(db: Database, memory: Memory): void {
  const { ownerId, rowId } = memory;
  for (const name of [memory.title, ...memory.aliases]) {
    const claim = db
      .query("INSERT OR IGNORE INTO memory_names VALUES (?, ?, ?)")
      .run(ownerId, nameKey(name), rowId);
    const holder = claim.changes === 0 ? memoryByName(db, ownerId, name)! : undefined;
    if (holder && holder.rowId !== rowId) {
      throw new UserError(`The name ${JSON.stringify(name)} belongs to another memory, ${shortId(holder)}.`, {
        remedy: "Choose another name, or rename or merge that memory first.",
      });
    }
  }
  for (const tag of memory.tags) {
    db.query("INSERT OR IGNORE INTO memory_tags VALUES (?, ?, ?, ?)").run(ownerId, nameKey(tag), rowId, tag);
  }
}

function indexables(memory: Memory): Indexable[] {
  const { ownerId, rowId: sourceId, title, updatedAtMs: atMs } = memory;
  const source = { shelf: { kind: "memories", ownerId }, sourceId, atMs, heading: title } as const;
  return [
    ...[title, ...memory.aliases].map((text): Indexable => ({ ...source, role: "title", text })),
    { ...source, role: "body", text: memory.content },
  ];
}
