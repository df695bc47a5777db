/**
 * A memory as it travels: the set of its versions, and fields that each have a clock. Joining two records takes
 * every version and the later of each field, so the order and the number of merges make no difference.
 */
import {
  isSameText,
  type Link,
  LINK_TYPES,
  type Memory,
  type MemoryStatus,
  STATUSES,
} from "../../base/memory";
import type { Field, MemoryFile } from "./format";

export type Fields = Record<string, Field>;
export type Values = Record<string, Field[1]>;

export const GLOBAL = "global";
/** The status of a memory that was archived because its shared file went. It lasts only while that is shared. */
export const WITHDRAWN = "withdrawn";

export function joinRecords(one: MemoryFile, other: MemoryFile): MemoryFile {
  const added = lackingIn(one, other);
  return {
    memory: one.memory,
    fields: { ...one.fields, ...added.fields },
    versions: [...one.versions, ...added.versions].sort(byAge),
  };
}

/** What `other` would add to `record`. */
export function lackingIn(record: MemoryFile, other: MemoryFile): MemoryFile {
  const known = new Set(record.versions.map(({ id }) => id));
  const fields = Object.entries(other.fields).filter(([name, field]) => isLater(field, record.fields[name]));
  return {
    memory: record.memory,
    fields: Object.fromEntries(fields.sort(([a], [b]) => (a < b ? -1 : 1))),
    versions: other.versions.filter(({ id }) => !known.has(id)).sort(byAge),
  };
}

/** Whether `theirs` brings a text that was written without knowledge of our current one. */
export function areRivals(ours: MemoryFile, theirs: MemoryFile): boolean {
  const current = ours.versions.find(({ id }) => id === ours.fields.text?.[1]);
  const added = lackingIn(ours, theirs).versions;
  const addedIds = new Set<string | undefined>(added.map(({ id }) => id));
  return (
    current !== undefined &&
    added.some(
      (each) => each.parent !== current.id && !addedIds.has(each.parent) && !isSameText(each, current),
    )
  );
}

export function emptyRecord(memory: string): MemoryFile {
  return { memory, fields: {}, versions: [] };
}

export function isEmpty({ fields, versions }: MemoryFile): boolean {
  return versions.length === 0 && Object.keys(fields).length === 0;
}

/** Each store counts its own ratings, in a field of its own, so that those given on two machines add up. */
export function valuesOf(
  memory: Memory,
  owner: string,
  versionId: string,
  storeId: string,
  fields: Fields,
): Values {
  const own = (counter: string, count: number): Values => {
    const name = `${counter} ${storeId}`;
    const share = count - countOf(fields, counter) + Number(fields[name]?.[1] ?? 0);
    return share === 0 ? {} : { [name]: share };
  };
  const { status, pinned, team, author, createdAtMs, updatedAtMs } = memory;
  return {
    owner,
    text: versionId,
    status,
    pinned,
    team,
    author,
    createdAtMs,
    updatedAtMs,
    ...own("useful", memory.usefulCount),
    ...own("notUseful", memory.notUsefulCount),
    ...Object.fromEntries(memory.links.map((link) => [`link ${link.type} ${link.targetId}`, link.atMs])),
  };
}

/** Sets the clock of each value that differs from `seen`: past its last one, whatever the machine's clock says. */
export function advance(
  fields: Fields,
  seen: Values,
  values: Values,
  timeOf: (name: string) => number,
): Fields {
  const advanced = { ...fields };
  for (const name of Object.keys({ ...seen, ...values })) {
    const value = values[name] ?? null;
    if (value !== (seen[name] ?? null))
      advanced[name] = [Math.max(timeOf(name), (fields[name]?.[0] ?? 0) + 1), value];
  }
  return advanced;
}

export function statusOf({ status, team }: Fields): MemoryStatus | undefined {
  if (status?.[1] === WITHDRAWN) return team?.[1] ? "archived" : "active";
  return STATUSES.find((each) => each === status?.[1]);
}

export function countOf(fields: Fields, counter: string): number {
  return Object.entries(fields)
    .filter(([name]) => name.startsWith(`${counter} `))
    .reduce((sum, [, [, share]]) => sum + (Number.isSafeInteger(share) ? (share as number) : 0), 0);
}

export function linksOf(fields: Fields): Link[] {
  return Object.entries(fields).flatMap(([name, [, atMs]]) => {
    const [kind, named, targetId] = name.split(" ");
    const type = LINK_TYPES.find((each) => each === named);
    return kind === "link" && type && targetId && isTime(atMs) ? [{ targetId, type, atMs }] : [];
  });
}

export function isTime(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0 && (value as number) <= 8e15;
}

function isLater(field: Field, than: Field | undefined): boolean {
  if (!than) return true;
  return field[0] === than[0] ? JSON.stringify(field[1]) > JSON.stringify(than[1]) : field[0] > than[0];
}

function byAge(a: { atMs: number; id: string }, b: { atMs: number; id: string }): number {
  return a.atMs - b.atMs || (a.id < b.id ? -1 : 1);
}
