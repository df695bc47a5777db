/** Makes the store say what the committed folder says. It all belongs in the caller's transaction. */
import { errorCode, UserError } from "../../base/errors";
import { distinctLinks, isSameText, type Link, type Memory, type MemoryText } from "../../base/memory";
import { GLOBAL_OWNER } from "../../base/passage";
import { deletedIn } from "../../git/history";
import { readLedger } from "../../store/ledger";
import { memoryById, memoryByName, memoryByRowId } from "../../store/memories";
import { recordChange } from "../../store/memory-changes";
import { versionsOf } from "../../store/memory-versions";
import { type MemoryWrite, writeMemories } from "../../store/memory-writes";
import { deleteTie, saveTie, type TeamProblem, type Tie, tieOf, tiesIn } from "../../store/team";
import type { App } from "../app";
import { newMemory, revise } from "../memories/change";
import { prepareText } from "../memories/text";
import { settleNames } from "../memories/upkeep";
import { pathInRepository, type TeamFolder } from "./folder";
import { readTeamFile, type TeamFile } from "./team-file";
import { isEditedHere } from "./write-out";

interface Arrival {
  file: TeamFile;
  text: MemoryText;
  /** The memory's. */
  id: string;
  before?: Memory;
  tie?: Tie;
}

export interface TakenIn {
  /** The files that could not be used. The memory of such a file stays as it was. */
  problems: TeamProblem[];
  /** False when git did not say in time what became of a file. */
  finished: boolean;
}

export function takeIn(app: App, folder: TeamFolder, gitTimeoutMs: number): TakenIn {
  if (folder.fault)
    return { problems: [{ path: pathInRepository(folder), cause: folder.fault }], finished: true };
  const ties = tiesIn(app.db, app.project.rowId);
  const { arrivals, standing, problems } = readChanged(app, folder, ties);
  const arriving = new Map(arrivals.map(({ file, id }) => [file.uuid, id]));
  const tied = new Map(ties.map(({ uuid, memoryRowId }) => [uuid, memoryRowId]));
  const idOf = (uuid: string): string | undefined => {
    const memory = memoryByRowId(app.db, tied.get(uuid) ?? 0);
    return arriving.get(uuid) ?? (memory?.team ? memory.id : undefined);
  };
  const writes = arrivals.map((arrival) => planArrival(app, arrival, idOf));

  const gone = ties.filter(({ uuid, presence }) => !standing.has(uuid) && presence !== "removed");
  // The user's own memory is not lost to a branch that never had it, or to a file that is not committed yet.
  const deleted = gone.some(({ mine }) => mine)
    ? deletedIn(folder.worktree, pathInRepository(folder), gitTimeoutMs)
    : [];
  withdraw(
    app,
    gone,
    ({ mine, name }) => !mine || Boolean(deleted?.includes(pathInRepository(folder, name))),
  );
  settleNames(app.db, writes, (name) => memoryByName(app.db, GLOBAL_OWNER, name) !== undefined);
  const memories = store(app, writes);
  for (const [at, { file, before, tie }] of arrivals.entries()) {
    const { rowId, version } = memories[at]!;
    saveTie(app.db, {
      memoryRowId: rowId,
      uuid: file.uuid,
      name: file.name,
      stamp: folder.files.get(file.name)!.stamp,
      hash: file.hash,
      version: tie?.hash === file.hash && isEditedHere(app, before!, tie) ? tie.version : version,
      mine: tie?.mine ?? before !== undefined,
      presence: "present",
    });
  }
  return { problems, finished: deleted !== undefined };
}

/** For ties whose file is gone. Archives the memory of each that `goes`, until its file is back. */
export function withdraw(app: App, ties: readonly Tie[], goes: (tie: Tie) => boolean): void {
  const writes = ties.flatMap((tie) => {
    const memory = memoryByRowId(app.db, tie.memoryRowId)!;
    const archives = memory.team && memory.status === "active" && goes(tie);
    saveTie(app.db, { ...tie, presence: archives ? "removed" : "away" });
    return archives ? revise(memory, { status: "archived" }) : [];
  });
  store(app, writes);
}

/** `standing` has the name of the file for each uuid that is still in the folder. */
function readChanged(
  app: App,
  folder: TeamFolder,
  ties: readonly Tie[],
): { arrivals: Arrival[]; standing: Map<string, string>; problems: TeamProblem[] } {
  const { tombstones } = readLedger(app.paths);
  const byUuid = new Map(ties.map((tie) => [tie.uuid, tie]));
  const byName = new Map(ties.filter(({ presence }) => presence === "present").map((tie) => [tie.name, tie]));
  const arrivals: Arrival[] = [];
  const standing = new Map<string, string>();
  const problems: TeamProblem[] = [];
  // Known files come first, so that a copy of one cannot take its place.
  const files = [...folder.files].sort(([a], [b]) => Number(byName.has(b)) - Number(byName.has(a)));
  for (const [name, { stamp }] of files) {
    const known = byName.get(name);
    try {
      if (known?.stamp === stamp && !standing.has(known.uuid)) {
        standing.set(known.uuid, name);
        continue;
      }
      const file = readTeamFile(folder, name);
      const twin = standing.get(file.uuid);
      if (twin) throw new UserError(`it has the uuid of ${twin}`, { remedy: "Remove its `uuid` line." });
      const text = prepareText(app.redact, file.fields);
      standing.set(file.uuid, name);
      let tie = byUuid.get(file.uuid);
      if (tie && !memoryByRowId(app.db, tie.memoryRowId)!.team) {
        // It was unshared. A text that it once had is a leftover, and any other is a teammate's new word.
        const { version } =
          versionsOf(app.db, tie.memoryRowId).find((old) => old.content === text.content) ?? {};
        if (version) {
          saveTie(app.db, { ...tie, name, stamp, hash: file.hash, version, presence: "present" });
          continue;
        }
        tie = void deleteTie(app.db, tie.memoryRowId);
      }
      const { id, before } = identify(app, file, text, tie);
      if (before || ![id, file.uuid, ownId(app, file)].some((each) => tombstones.has(each)))
        arrivals.push({ file, text, id, before, tie });
    } catch (error) {
      if (!(error instanceof UserError) && !/^E[A-Z]+$/.test(errorCode(error) ?? "")) throw error;
      const cause = error instanceof UserError ? error.message : `it cannot be read (${errorCode(error)})`;
      problems.push({ path: pathInRepository(folder, name), cause: cause.replace(/\.$/, "") });
      if (known) standing.set(known.uuid, name);
    }
  }
  return { arrivals, standing, problems };
}

/** A file takes over a memory of the user's only when it is that memory, as shared from another of their machines. */
function identify(app: App, file: TeamFile, text: MemoryText, tie?: Tie): { id: string; before?: Memory } {
  const holder = tie ? memoryByRowId(app.db, tie.memoryRowId) : memoryById(app.db, file.uuid);
  const isFree = holder?.ownerId === app.project.rowId && !tieOf(app.db, holder.rowId);
  if (holder && (tie || (isFree && (holder.team || isSameText(holder, text)))))
    return { id: holder.id, before: holder };
  const id = holder || !file.fields.id ? ownId(app, file) : file.uuid;
  return { id: memoryById(app.db, id) ? crypto.randomUUID() : id };
}

/** The same each time, so that a tombstone finds it. */
function ownId(app: App, { uuid }: TeamFile): string {
  return Bun.randomUUIDv5(`team:${app.project.id}:${uuid}`, "url");
}

function planArrival(app: App, arrival: Arrival, idOf: (uuid: string) => string | undefined): MemoryWrite {
  const { file, text, id, before, tie } = arrival;
  const revived =
    tie?.presence === "removed" && before?.status === "archived" ? { status: "active" as const } : {};
  // The file was only touched, so an edit that has not been shared yet stands.
  if (before && tie?.hash === file.hash) return revise(before, revived);
  // A file cannot link to the user's own memories, and so cannot mark one as superseded.
  const shared = file.fields.links.flatMap(({ targetId, type }): Link[] => {
    const target = idOf(targetId) ?? (memoryById(app.db, targetId) ? undefined : targetId);
    const old = before?.links.find((link) => link.targetId === target && link.type === type);
    return target ? [old ?? { targetId: target, type, atMs: Date.now() }] : [];
  });
  if (!before) {
    const draft = newMemory(text, app.project.rowId, "imported");
    return { after: { ...draft, id, team: true, links: distinctLinks(id, shared) } };
  }
  const personal = before.links.filter(({ targetId }) => memoryById(app.db, targetId)?.team === false);
  return revise(before, { ...text, ...revived, team: true, links: [...personal, ...shared] }, "imported");
}

/** The change belongs to no project, so a bare `undo` still takes back the user's own last one. */
function store({ db }: App, planned: readonly MemoryWrite[]): Memory[] {
  const writes = planned
    .filter(({ before, after }) => !Bun.deepEquals(before, after))
    .map(({ before, after }) => {
      // Going back and forth between branches adds no version.
      const known = before && !isSameText(before, after) ? versionsOf(db, before.rowId) : [];
      return { before, after, version: known.find((each) => isSameText(each, after))?.version };
    });
  const changed = writeMemories(db, writes).map(({ rowId }, at) => ({ rowId, before: writes[at]!.before }));
  if (changed.length > 0)
    recordChange(
      db,
      { action: "team sync", caller: "person", projectRowId: GLOBAL_OWNER, atMs: Date.now() },
      changed,
    );
  return planned.map(({ after }) => memoryById(db, after.id)!);
}
