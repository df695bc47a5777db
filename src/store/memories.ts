/** Reads memories. `owners` are project row ids, with `GLOBAL_OWNER` for the global ones. */
import type { Database } from "bun:sqlite";

import { type LinkType, type Memory, type MemoryStatus, nameKey } from "../base/memory";
import { fromRow } from "./rows";

const WITH_TEXT = "memories m JOIN memory_versions v ON v.memory_row_id = m.row_id AND v.version = m.version";

const SELECT = `SELECT row_id AS rowId, id, owner_id AS ownerId, m.version, status, pinned, team, m.author,
    created_at_ms AS createdAtMs, updated_at_ms AS updatedAtMs, useful_count AS usefulCount,
    not_useful_count AS notUsefulCount, recall_count AS recallCount, recalled_at_ms AS recalledAtMs,
    title, aliases, tags, content,
    (SELECT json_group_array(json_object('targetId', target_id, 'type', type, 'atMs', at_ms))
     FROM memory_links WHERE source_row_id = row_id) AS links
  FROM ${WITH_TEXT}`;

const IN_LIST = "IN (SELECT value FROM json_each(?))";

export function memoryByRowId(db: Database, rowId: number): Memory | undefined {
  return select(db, "row_id = ?", rowId)[0];
}

export function memoryById(db: Database, id: string): Memory | undefined {
  return select(db, "id = ?", id)[0];
}

/** Of any status and owner. */
export function memoriesByIdPrefix(db: Database, prefix: string): Memory[] {
  return select(db, "id >= ?1 AND id < ?1 || '~' LIMIT 50", prefix);
}

/** The active memory with that title or alias. */
export function memoryByName(db: Database, ownerId: number, name: string): Memory | undefined {
  const named = "SELECT memory_row_id FROM memory_names n WHERE n.owner_id = ? AND name_key = ?";
  return select(db, `row_id = (${named})`, ownerId, nameKey(name))[0];
}

/** The archived, merged and undone ones, latest first. */
export function hiddenMemories(db: Database, owners: readonly number[]): Memory[] {
  const hidden = `owner_id ${IN_LIST} AND status IN ('archived', 'merged', 'undone')`;
  return select(db, `${hidden} ORDER BY updated_at_ms DESC`, JSON.stringify(owners));
}

/** Oldest first. */
export function memoriesOf(
  db: Database,
  owners: readonly number[],
  statuses: readonly MemoryStatus[],
): Memory[] {
  const lists = [JSON.stringify(owners), JSON.stringify(statuses)];
  return select(db, `owner_id ${IN_LIST} AND status ${IN_LIST} ORDER BY created_at_ms, id`, ...lists);
}

/** Oldest first. */
export function pinnedMemories(db: Database, owners: readonly number[]): Memory[] {
  const pinned = `SELECT row_id FROM memories INDEXED BY pinned_memories WHERE pinned AND owner_id ${IN_LIST}`;
  return select(db, `row_id IN (${pinned}) AND status = 'active' ORDER BY row_id`, JSON.stringify(owners));
}

/** Of any status. */
export function memoriesLinkingTo(db: Database, id: string): Memory[] {
  return select(db, "row_id IN (SELECT source_row_id FROM memory_links WHERE target_id = ?)", id);
}

/** Every owner that has a memory. */
export function memoryOwners(db: Database): number[] {
  return db.query("SELECT DISTINCT owner_id FROM memories").values().flat() as number[];
}

export function countMemories(db: Database, owners: readonly number[]): number {
  return db
    .query<{ count: number }, [string]>(
      `SELECT count(*) AS count FROM memories WHERE owner_id ${IN_LIST} AND status = 'active'`,
    )
    .get(JSON.stringify(owners))!.count;
}

/** The row ids of active memories that have any of the tags. */
export function taggedRowIds(db: Database, owners: readonly number[], tags: readonly string[]): number[] {
  return db
    .query(`SELECT DISTINCT memory_row_id FROM memory_tags WHERE owner_id ${IN_LIST} AND tag_key ${IN_LIST}`)
    .values(JSON.stringify(owners), JSON.stringify(tags.map(nameKey)))
    .flat() as number[];
}

export interface TagCount {
  tag: string;
  count: number;
}

/** Commonest first. */
export function countTags(db: Database, owners: readonly number[]): TagCount[] {
  return db
    .query<TagCount, [string]>(
      `SELECT min(tag) AS tag, count(*) AS count FROM memory_tags WHERE owner_id ${IN_LIST}
       GROUP BY tag_key ORDER BY count DESC, tag_key`,
    )
    .all(JSON.stringify(owners));
}

export function nameKeysOf(db: Database, owners: readonly number[]): string[] {
  return db
    .query(`SELECT name_key FROM memory_names WHERE owner_id ${IN_LIST}`)
    .values(JSON.stringify(owners))
    .flat() as string[];
}

/** A link as one of its two ends sees it. */
export interface LinkedMemory {
  rowId: number;
  id: string;
  ownerId: number;
  title: string;
  type: LinkType;
  direction: "out" | "in";
  atMs: number;
}

/** The active memories of `owners` at the other end of a memory's links. */
export function linkedMemories(db: Database, memory: Memory, owners: readonly number[]): LinkedMemory[] {
  const other = "row_id AS rowId, id, owner_id AS ownerId, title, type, l.at_ms AS atMs";
  return db
    .query<LinkedMemory, [number, string]>(
      `SELECT ${other}, 'out' AS direction FROM memory_links l CROSS JOIN ${WITH_TEXT}
       WHERE source_row_id = ? AND id = target_id AND status = 'active'
       UNION ALL
       SELECT ${other}, 'in' FROM memory_links l CROSS JOIN ${WITH_TEXT}
       WHERE target_id = ? AND row_id = source_row_id AND status = 'active'`,
    )
    .all(memory.rowId, memory.id)
    .filter((linked) => owners.includes(linked.ownerId));
}

/** The active memories of `owners` that supersede one. */
export function successorRowIds(db: Database, rowId: number, owners: readonly number[]): number[] {
  return db
    .query(
      `SELECT row_id FROM memory_links CROSS JOIN memories ON row_id = source_row_id
       WHERE target_id = (SELECT id FROM memories WHERE row_id = ?) AND type = 'supersedes'
         AND status = 'active' AND owner_id ${IN_LIST}`,
    )
    .values(rowId, JSON.stringify(owners))
    .flat() as number[];
}

const ORDERS = {
  updated: "updated_at_ms DESC",
  created: "created_at_ms DESC",
  title: "title COLLATE NOCASE",
  rating: "not_useful_count - useful_count",
};

export interface MemoryFilter {
  owners: readonly number[];
  /** Those that are archived, merged or undone, in place of the active ones. */
  archived: boolean;
  /** Any of them. */
  tags: readonly string[];
  pinned?: boolean;
  team?: boolean;
  sort: keyof typeof ORDERS;
  limit: number;
  offset: number;
}

export function pageOfMemories(db: Database, filter: MemoryFilter): { memories: Memory[]; total: number } {
  const conditions = [`owner_id ${IN_LIST}`, `status ${filter.archived ? "!=" : "="} 'active'`];
  const values = [JSON.stringify(filter.owners)];
  for (const flag of ["pinned", "team"] as const) {
    if (filter[flag] !== undefined) conditions.push(`${flag} = ${Number(filter[flag])}`);
  }
  if (filter.tags.length > 0) {
    const keys = new Set(filter.tags.map(nameKey));
    const tagged = filter.archived
      ? hiddenMemories(db, filter.owners)
          .filter((memory) => memory.tags.some((tag) => keys.has(nameKey(tag))))
          .map((memory) => memory.rowId)
      : taggedRowIds(db, filter.owners, filter.tags);
    conditions.push(`row_id ${IN_LIST}`);
    values.push(JSON.stringify(tagged));
  }
  const rowIds = db
    .query(
      `SELECT row_id FROM ${filter.sort === "title" ? WITH_TEXT : "memories"} WHERE ${conditions.join(" AND ")}
       ORDER BY ${ORDERS[filter.sort]}, row_id DESC`,
    )
    .values(...values);
  const page = rowIds.slice(filter.offset, filter.offset + filter.limit);
  return { memories: page.map(([rowId]) => memoryByRowId(db, rowId as number)!), total: rowIds.length };
}

function select(db: Database, condition: string, ...values: (string | number)[]): Memory[] {
  const rows = db
    .query<Record<string, string>, (string | number)[]>(`${SELECT} WHERE ${condition}`)
    .all(...values);
  return rows.map((row) => {
    for (const list of ["aliases", "tags", "links"]) row[list] = JSON.parse(row[list]!);
    return fromRow<Memory>(row, ["pinned", "team"]);
  });
}
