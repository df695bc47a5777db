/** Memories as JSON. The names are trivia's, so that scripts written for it go on working. */
import type { Described } from "../ops/memories/describe";

export function memoryJson(memory: Described): object {
  return {
    id: memory.id,
    mnemonic: memory.title,
    content: memory.content,
    tags: memory.tags,
    mnemonics: [memory.title, ...memory.aliases],
    scope: memory.scope,
    status: memory.status,
    pinned: memory.pinned,
    team: memory.team,
    author: memory.author,
    version: memory.version,
    created_at: timeJson(memory.createdAtMs),
    updated_at: timeJson(memory.updatedAtMs),
    recall_count: memory.recallCount,
    last_recalled_at: memory.recalledAtMs === undefined ? null : timeJson(memory.recalledAtMs),
    useful_count: memory.usefulCount,
    not_useful_count: memory.notUsefulCount,
    links: linksJson(memory),
  };
}

export function linksJson({ title, linked }: Described): object[] {
  return linked.map((other) => ({
    source_mnemonic: other.direction === "out" ? title : other.title,
    target_mnemonic: other.direction === "out" ? other.title : title,
    link_type: other.type,
    created_at: timeJson(other.atMs),
  }));
}

function timeJson(atMs: number): string {
  return new Date(atMs).toISOString().replace(/\.\d+Z$/, "Z");
}
