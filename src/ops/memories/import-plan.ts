/** Decides what each incoming memory does to the store. It only reads, so a dry run shares it. */
import { UserError } from "../../base/errors";
import {
  distinctLinks,
  isSameText,
  type Link,
  type Memory,
  type MemoryDraft,
  type MemoryText,
  nameKey,
} from "../../base/memory";
import { GLOBAL_OWNER } from "../../base/passage";
import type { MemoryFile } from "../../markdown/memory-file";
import { readLedger } from "../../store/ledger";
import { memoryById, memoryByName } from "../../store/memories";
import { changedMemories, changesOf } from "../../store/memory-changes";
import { versionsOf } from "../../store/memory-versions";
import type { App } from "../app";
import { laterThan, newMemory } from "./change";
import type { SavedMemory } from "./folder";
import { visibleOwners } from "./reach";
import { freeOfClashes, settleNames } from "./upkeep";

export interface Incoming extends SavedMemory {
  text: MemoryText;
  /** Where it goes if it is new. */
  ownerId: number;
}

export interface PlannedImport {
  incoming: Incoming;
  outcome: "created" | "updated" | "unchanged" | "older";
  before?: Memory;
  after: MemoryDraft;
  /** The store has never held this text for the memory. */
  isNewText: boolean;
}

export interface ImportPlan {
  plans: PlannedImport[];
  /** How many are left out because they were forgotten. */
  forgotten: number;
}

export function planImport(app: App, all: readonly Incoming[]): ImportPlan {
  const { tombstones } = readLedger(app.paths);
  const placed = all
    .map((incoming) => ({ incoming, ...identify(app, incoming) }))
    .filter(({ incoming, id }) => !tombstones.has(id) && !tombstones.has(incoming.file.id ?? id));
  const idsInStore = new Map(placed.map(({ incoming, id }) => [incoming.file.id, id]));
  const targetOf = (id: string): string | undefined =>
    idsInStore.get(id) ??
    (visibleOwners(app).includes(memoryById(app.db, id)?.ownerId ?? -1) ? id : undefined);

  const plans = [...Map.groupBy(placed, ({ id }) => id).values()].map(([first, ...others]) => {
    const { incoming, id, before } = first!;
    const rival = others.find((other) => !isSameText(other.incoming.text, incoming.text));
    if (rival) {
      throw new UserError(
        `${incoming.name} and ${rival.incoming.name} are the same memory, with different text.`,
        {
          remedy: "Nothing was imported. Remove one file, or its `uuid` line to make it a memory of its own.",
        },
      );
    }
    const links = incoming.file.links.flatMap(({ targetId, type, atMs = incoming.modifiedAtMs }): Link[] => {
      const target = targetOf(targetId);
      return target ? [{ targetId: target, type, atMs }] : [];
    });
    return before ? planUpdate(app, incoming, before, links) : planCreation(incoming, id, links);
  });
  settleNames(
    app.db,
    plans.filter(({ outcome }) => outcome === "created" || outcome === "updated"),
  );
  return { plans, forgotten: all.length - placed.length };
}

/** Another project's memory is never touched: its file makes a copy here, under an id that is the same each time. */
function identify(app: App, { file, text, name, ownerId }: Incoming): { id: string; before?: Memory } {
  const holder = file.id === undefined ? undefined : memoryById(app.db, file.id);
  if (holder && visibleOwners(app).includes(holder.ownerId)) return { id: holder.id, before: holder };
  const place = ownerId === GLOBAL_OWNER ? "global" : app.project.id;
  const ownId = Bun.randomUUIDv5(`${place}:${file.id ?? nameKey(`${name}:${text.title}`)}`, "url");
  const namesake = memoryByName(app.db, ownerId, text.title);
  const before = memoryById(app.db, ownId) ?? (namesake?.content === text.content ? namesake : undefined);
  if (before && !visibleOwners(app).includes(before.ownerId)) return { id: crypto.randomUUID() };
  return { id: before?.id ?? (holder ? ownId : (file.id ?? ownId)), before };
}

function planCreation(incoming: Incoming, id: string, links: Link[]): PlannedImport {
  const { file, text, ownerId, modifiedAtMs } = incoming;
  const { updatedAtMs = modifiedAtMs, createdAtMs = updatedAtMs, author = "imported" } = file;
  const draft = {
    ...newMemory(text, ownerId, author),
    id,
    createdAtMs,
    updatedAtMs,
    links: distinctLinks(id, links),
  };
  return { incoming, outcome: "created", after: withCounts(withFlags(draft, file), file), isNewText: true };
}

function planUpdate(app: App, incoming: Incoming, before: Memory, links: Link[]): PlannedImport {
  const { file, text } = incoming;
  const named = freeOfClashes(app.db, { ...before, ...text });
  const known = versionsOf(app.db, before.rowId).filter((version) => isSameText(version, named));
  // Editing a file by hand leaves its `updated` as it was.
  const isEditedAgain = known.length === 0 && hasOnlyImportsSince(app, before, file.updatedAtMs);
  const fileAtMs = isEditedAgain ? before.updatedAtMs : (file.updatedAtMs ?? incoming.modifiedAtMs);
  const isNewer = file.updatedAtMs !== undefined && fileAtMs > before.updatedAtMs;
  const isSame = isSameText(before, named);
  // A copy or a checkout gives an old file a new date, so its text is looked for in the history too.
  const isReplaced = !isSame && known.some(({ version }) => version < before.version);
  const plan = { incoming, before, isNewText: known.length === 0 };
  if (before.status !== "undone" && !isNewer && (fileAtMs < before.updatedAtMs || isReplaced)) {
    return { ...plan, outcome: isSame ? "unchanged" : "older", after: withCounts(before, file) };
  }

  const revived: Memory = before.status === "undone" ? { ...before, status: "active" } : before;
  const author = text.content === before.content ? before.author : (file.author ?? "imported");
  const allLinks = distinctLinks(before.id, [...before.links, ...links]);
  const after = withFlags({ ...revived, ...(isSame ? {} : text), author, links: allLinks }, file);
  if (Bun.deepEquals(before, after))
    return { ...plan, outcome: "unchanged", after: withCounts(before, file) };
  const updatedAtMs = fileAtMs > before.updatedAtMs ? fileAtMs : laterThan(before.updatedAtMs);
  return {
    ...plan,
    outcome: revived === before ? "updated" : "created",
    after: withCounts({ ...after, updatedAtMs }, file),
  };
}

/** Whether the memory once had that date, and only imports have moved it on. */
function hasOnlyImportsSince(app: App, memory: Memory, updatedAtMs: number | undefined): boolean {
  if (updatedAtMs === undefined) return false;
  for (const { id, action, undone } of changesOf(app.db, memory.rowId)) {
    if (undone || action === "rate") continue;
    if (action !== "import") return false;
    const { before } = changedMemories(app.db, id).find(({ rowId }) => rowId === memory.rowId)!;
    if (before?.updatedAtMs === updatedAtMs) return true;
  }
  return false;
}

function withFlags(memory: MemoryDraft, { pinned = memory.pinned, archived }: MemoryFile): MemoryDraft {
  if (archived === undefined || archived === (memory.status !== "active")) return { ...memory, pinned };
  return { ...memory, pinned, status: archived ? "archived" : "active" };
}

/** Taking the greater of each count gives the same however often a file is imported. */
function withCounts(memory: MemoryDraft, file: MemoryFile): MemoryDraft {
  const counted = { ...memory };
  for (const key of ["usefulCount", "notUsefulCount", "recallCount", "recalledAtMs"] as const) {
    if ((file[key] ?? 0) > (memory[key] ?? 0)) counted[key] = file[key]!;
  }
  return counted;
}
