import { distinctLinks, type Memory, type MemoryDraft } from "../../base/memory";
import { GLOBAL_OWNER } from "../../base/passage";
import { write } from "../../store/database";
import { readLedger } from "../../store/ledger";
import { memoryById } from "../../store/memories";
import { recordChange } from "../../store/memory-changes";
import { type MemoryVersion, nextVersion, putVersion, versionsOf } from "../../store/memory-versions";
import { writeMemories } from "../../store/memory-writes";
import { followsTeamFile } from "../../store/team";
import { appAt } from "../app";
import { cleanText } from "../memories/text";
import type { Exchange } from "./exchange";
import { foldersIn } from "./folder";
import type { MemoryFile } from "./format";
import type { Landing } from "./landing";
import { type Clocks, isBarred, keepClocks, recordOf, seenOf } from "./memory-clocks";
import { readRecord } from "./memory-files";
import {
  areRivals,
  countOf,
  emptyRecord,
  GLOBAL,
  isEmpty,
  isTime,
  joinRecords,
  lackingIn,
  linksOf,
  statusOf,
} from "./memory-record";
import { renamings } from "./name-clashes";

export interface MemoriesImported {
  newMemories: number;
  changedMemories: number;
  /** Edited here and there. The later text is current, and the other is in its history. */
  editedOnBoth: { id: string; title: string }[];
  /** Two machines gave one title to different memories, so the later one is numbered. */
  renamed: { id: string; title: string }[];
}

interface Merge {
  before?: Memory;
  after: MemoryDraft;
  version: number;
  added: MemoryVersion[];
  clocks: Clocks;
  editedOnBoth: boolean;
}

/** The memories that differ are merged in one transaction, because a title may pass from one to another. */
export function importMemories(exchange: Exchange, landing: Landing): MemoriesImported {
  const { app, folder } = exchange;
  const differing: MemoryFile[] = [];
  for (const subfolder of foldersIn(folder, "memories")) {
    const theirs = readRecord(folder, subfolder);
    if (!isBarred(exchange, theirs) && !isEmpty(lackingIn(oursOf(exchange, theirs).record, theirs)))
      differing.push(theirs);
  }
  const merge = (): MemoriesImported => {
    // Read again under the write lock, so that a `forget` cannot slip in between.
    const { tombstones } = readLedger(app.paths);
    const merges = differing.flatMap((theirs) =>
      tombstones.has(theirs.memory) ? [] : (planMerge(exchange, landing, theirs) ?? []),
    );
    const renamed = renamings(app.db, merges);
    if (!landing.dryRun) apply(exchange, merges, renamed);
    const named = ({ id, title }: MemoryDraft): { id: string; title: string } => ({ id, title });
    return {
      newMemories: merges.filter(({ before }) => !before).length,
      changedMemories: merges.filter(({ before }) => before).length,
      editedOnBoth: merges.filter((each) => each.editedOnBoth).map(({ after }) => named(after)),
      renamed: [...renamed.values()].map(named),
    };
  };
  return landing.dryRun ? merge() : write(app.db, merge);
}

function oursOf(
  exchange: Exchange,
  { memory: id }: MemoryFile,
): { before?: Memory; record: MemoryFile; clocks?: Clocks } {
  const before = memoryById(exchange.app.db, id);
  return before ? { before, ...recordOf(exchange, before) } : { record: emptyRecord(id) };
}

function planMerge(exchange: Exchange, landing: Landing, theirs: MemoryFile): Merge | undefined {
  const { app, folder, barred } = exchange;
  const { before, record: ours, clocks } = oursOf(exchange, theirs);
  const { fields, versions } = joinRecords(ours, theirs);
  const value = (name: string): unknown => fields[name]?.[1];
  const [owner, createdAtMs, updatedAtMs] = ["owner", "createdAtMs", "updatedAtMs"].map(value);
  const status = statusOf(fields);
  const current = versions.find(({ id }) => id === value("text"));
  if (!current || !status || typeof owner !== "string" || !isTime(createdAtMs) || !isTime(updatedAtMs))
    return void folder.problems.set(`memories/${theirs.memory}`, "lacks a file, and was left for next time");
  if (owner !== GLOBAL && !landing.admits(owner)) return undefined;
  const project = owner === GLOBAL ? undefined : landing.projectFor(owner);
  const { redact } = appAt(app, project?.root ?? app.paths.home, project);

  const versionIds = { ...clocks?.versionIds };
  const firstNumber = before ? nextVersion(app.db, before.rowId) : 1;
  const added = lackingIn(ours, theirs).versions.map(({ id, atMs, author, ...typed }, at) => {
    versionIds[firstNumber + at] = id;
    const text = cleanText(redact, typed);
    const title = text.title || redact("[redacted]");
    return { ...text, title, atMs, author, version: firstNumber + at, memoryRowId: 0 };
  });
  const version = Number(Object.keys(versionIds).find((number) => versionIds[Number(number)] === current.id));
  const { title, content, aliases, tags } = [
    ...added,
    ...(before ? versionsOf(app.db, before.rowId) : []),
  ].find((each) => each.version === version)!;
  const own = {
    pinned: value("pinned") === true,
    usefulCount: Math.max(0, countOf(fields, "useful")),
    notUsefulCount: Math.max(0, countOf(fields, "notUseful")),
  };
  const parents = Object.fromEntries(versions.map(({ id, parent }) => [id, parent]));
  const merged = { added, clocks: { fields, seen: {}, versionIds, parents } };
  // Its file in the repository has the say over the rest, until it is unshared.
  if (before && value("team") === true && followsTeamFile(app.db, before))
    return { ...merged, before, after: { ...before, ...own }, version: before.version, editedOnBoth: false };

  const after: MemoryDraft = {
    ...{ recallCount: 0, ...before, ...own, title, content, aliases, tags, status, createdAtMs, updatedAtMs },
    id: theirs.memory,
    // A dry run makes no project.
    ownerId: owner === GLOBAL ? GLOBAL_OWNER : (project?.rowId ?? -1 - landing.restored.size),
    team: value("team") === true,
    author: (["person", "model"] as const).find((each) => each === value("author")) ?? "imported",
    links: distinctLinks(
      theirs.memory,
      linksOf(fields).filter(({ targetId }) => !barred.ids.has(targetId)),
    ),
  };
  return { ...merged, before, after, version, editedOnBoth: areRivals(ours, theirs) };
}

function apply({ app }: Exchange, merges: readonly Merge[], renamed: ReadonlyMap<string, MemoryDraft>): void {
  const { db } = app;
  const merged = new Set(merges.map(({ after }) => after.id));
  const writes = [
    ...merges.map(({ before, after, version }) => ({
      before,
      after: renamed.get(after.id) ?? after,
      version,
    })),
    ...[...renamed.values()]
      .filter(({ id }) => !merged.has(id))
      .map((after) => ({
        before: memoryById(db, after.id)!,
        after,
        version: memoryById(db, after.id)!.version,
      })),
  ];
  const written = writeMemories(db, writes);
  for (const [at, { after, added, clocks }] of merges.entries()) {
    const { rowId, version } = written[at]!;
    for (const each of added) putVersion(db, { ...each, memoryRowId: rowId });
    keepClocks(db, rowId, {
      ...clocks,
      seen: seenOf(db, { ...after, rowId, version }, clocks.versionIds, clocks.fields),
    });
  }
  for (const memory of written.filter(({ id }) => renamed.has(id))) {
    const version = nextVersion(db, memory.rowId);
    const { atMs } = versionsOf(db, memory.rowId).find((each) => each.version === memory.version)!;
    // It keeps the date of the text that it renames, so that it cannot win over a real edit made elsewhere.
    putVersion(db, { ...memory, memoryRowId: memory.rowId, version, atMs });
    writeMemories(db, [{ before: memory, after: memory, version }]);
  }
  const changed = written.map(({ rowId }, at) => ({ rowId, before: writes[at]!.before }));
  if (changed.length > 0)
    recordChange(
      db,
      { action: "import", caller: "person", projectRowId: GLOBAL_OWNER, atMs: Date.now() },
      changed,
    );
}
