/** Turns a stored memory into a record, by finding what has changed since the last export or import. */
import type { Database } from "bun:sqlite";

import type { Memory } from "../../base/memory";
import { GLOBAL_OWNER } from "../../base/passage";
import { readClocks, saveClocks } from "../../store/backup-marks";
import { storeId } from "../../store/database";
import { versionsOf } from "../../store/memory-versions";
import { projectByRowId } from "../../store/projects";
import { tieOf } from "../../store/team";
import { holdsFor } from "./barred";
import type { Exchange } from "./exchange";
import { digest, type MemoryFile } from "./format";
import { advance, type Fields, GLOBAL, type Values, valuesOf, WITHDRAWN } from "./memory-record";

export interface Clocks {
  fields: Fields;
  /** The memory's values here when `fields` were last brought up to date. */
  seen: Values;
  /** By the store's own number for the version. */
  versionIds: Record<number, string>;
  /** By id, the version that each replaced. */
  parents: Record<string, string | undefined>;
}

export function recordOf(exchange: Exchange, memory: Memory): { record: MemoryFile; clocks: Clocks } {
  const { db } = exchange.app;
  const saved = readClocks(db, memory.rowId);
  const last: Clocks = saved ? JSON.parse(saved) : { fields: {}, seen: {}, versionIds: {}, parents: {} };
  const stored = versionsOf(db, memory.rowId);
  const { versionIds, parents } = last;
  let parent = last.seen.text as string | undefined;
  for (const { version, atMs } of stored.toReversed()) {
    if (versionIds[version]) continue;
    const id = digest(`${storeId(db)} ${memory.id} ${version} ${atMs}`);
    versionIds[version] = id;
    parents[id] = parent;
    parent = id;
  }

  const seen = seenOf(db, memory, versionIds, last.fields);
  const writtenAtMs = stored.find(({ version }) => version === memory.version)!.atMs;
  const timeOf = (name: string): number => (name === "text" ? writtenAtMs : memory.updatedAtMs);
  const fields = advance(last.fields, last.seen, seen, timeOf);
  // It was stored after this machine forgot the time that it dates from, as from an old export.
  for (const { id } of holdsOnMemory(exchange, fields))
    if (!exchange.barred.incoming.holds.some((hold) => hold.id === id)) fields[`despite ${id}`] ??= [0, true];

  const versions = stored.map(({ version, atMs, author, title, aliases, tags, content }) => {
    const id = versionIds[version]!;
    return { id, parent: parents[id], atMs, author, title, aliases, tags, content };
  });
  return { record: { memory: memory.id, fields, versions }, clocks: { fields, seen, versionIds, parents } };
}

export function seenOf(
  db: Database,
  memory: Memory,
  versionIds: Clocks["versionIds"],
  fields: Fields,
): Values {
  const owner = memory.ownerId === GLOBAL_OWNER ? GLOBAL : projectByRowId(db, memory.ownerId).id;
  const values = valuesOf(memory, owner, versionIds[memory.version]!, storeId(db), fields);
  const isWithdrawn =
    memory.team && memory.status === "archived" && tieOf(db, memory.rowId)?.presence === "removed";
  return isWithdrawn ? { ...values, status: WITHDRAWN } : values;
}

export function keepClocks(db: Database, memoryRowId: number, clocks: Clocks): void {
  saveClocks(db, memoryRowId, JSON.stringify(clocks));
}

/** As for `forget`, a memory belongs to the time when it was first stored. */
export function isBarred(exchange: Exchange, { memory, fields }: MemoryFile): boolean {
  return (
    exchange.barred.ids.has(memory) ||
    holdsOnMemory(exchange, fields).some(({ id }) => !fields[`despite ${id}`])
  );
}

function holdsOnMemory({ barred, atlas }: Exchange, fields: Fields): { id: string }[] {
  const owner = String(fields.owner?.[1]);
  const atMs = Number(fields.createdAtMs?.[1]);
  return holdsFor(barred.holds, atlas, owner === GLOBAL ? undefined : owner).filter(
    ({ fromMs, toMs }) => atMs >= fromMs && atMs <= toMs,
  );
}
