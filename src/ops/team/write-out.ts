/** Writes memories into the committed folder. */
import { join } from "node:path";

import { UserError } from "../../base/errors";
import { writeAtomically } from "../../base/files";
import { isSameText, type Memory, type MemoryText } from "../../base/memory";
import { oneLine } from "../../base/wording";
import { renderMemoryFile, type SharedFields } from "../../markdown/memory-file";
import { memoryFileNames } from "../../markdown/memory-file-name";
import { write } from "../../store/database";
import { memoryById, memoryByRowId } from "../../store/memories";
import { versionsOf } from "../../store/memory-versions";
import type { MemoryWrite } from "../../store/memory-writes";
import { followsTeamFile, saveTie, sharingIn, type Tie, tieOf } from "../../store/team";
import type { App } from "../app";
import { lookAtFile, lookAtFolder, pathInRepository, type TeamFolder } from "./folder";
import { hasConflictMarkers, hashOf, readTeamFile, type TeamFile } from "./team-file";

export interface Written {
  memory: Memory;
  path: string;
  changed: boolean;
}

/** Call it in a transaction. A file keeps its name when the title changes, so that git shows an edit. */
export function writeOut(app: App, folder: TeamFolder, memory: Memory): Written {
  const tie = tieOf(app.db, memory.rowId);
  const old = tie?.presence === "present" ? readUnchanged(folder, tie) : undefined;
  const name = old?.name ?? freeName(folder, memory, tie);
  const uuid = tie?.uuid ?? memory.id;
  const text = tie && old ? editedText(memory, sharedText(app, tie), old.fields) : memory;
  const { title, content, aliases, tags } = text;
  const fields = { id: uuid, title, content, aliases, tags, links: sharedLinks(app, memory) };
  requireShareable(fields);

  const path = join(folder.path, name);
  const changed = !old || hashOf({ ...old.fields, id: uuid }) !== hashOf(fields);
  if (changed) writeAtomically(path, renderMemoryFile(fields).replaceAll("\n", old?.hasCrlf ? "\r\n" : "\n"));
  saveTie(app.db, {
    memoryRowId: memory.rowId,
    uuid,
    name,
    stamp: lookAtFile(folder, name)!.stamp,
    hash: changed ? hashOf(fields) : old.hash,
    version: memory.version,
    mine: tie?.mine ?? true,
    presence: "present",
  });
  return { memory, path, changed };
}

/**
 * Carries a person's change to the files of the memories that it wrote. One that held an edit
 * which nobody has chosen to share, or whose file cannot be replaced, is left for `team share`.
 */
export function writeThrough(app: App, writes: readonly MemoryWrite[]): void {
  const folders = new Map<string, TeamFolder>();
  for (const { before } of writes) {
    if (!before || !followsTeamFile(app.db, before)) continue;
    try {
      // A folder that cannot be used lists no file, so none is replaced.
      const folder = folders.getOrInsertComputed(sharingIn(app.db, before.ownerId)!.worktree, lookAtFolder);
      write(app.db, () => {
        const [memory, tie] = [memoryByRowId(app.db, before.rowId), tieOf(app.db, before.rowId)];
        if (memory?.status !== "active" || !tie || isEditedHere(app, before, tie)) return;
        if (!isSameText(before, memory) || !Bun.deepEquals(before.links, memory.links))
          writeOut(app, folder, memory);
      });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }
}

export function isEditedHere(app: App, memory: Memory, tie: Tie): boolean {
  return memory.version !== tie.version && !isSameText(memory, sharedText(app, tie));
}

/** Refuses a file that holds anything which the store lacks. */
export function readUnchanged(folder: TeamFolder, { name, hash }: Tie): TeamFile {
  let cause = "it has just changed";
  try {
    const file = folder.files.has(name) ? readTeamFile(folder, name) : undefined;
    if (file?.hash === hash) return file;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    cause = error.message;
  }
  throw new UserError(`${pathInRepository(folder, name)} was left as it is, because ${cause}.`, {
    remedy: "Mend the file, and try again.",
  });
}

export function requireShareable({ title, content }: Pick<SharedFields, "title" | "content">): void {
  if (!hasConflictMarkers(content)) return;
  throw new UserError(`"${oneLine(title, 60)}" has a line that would pass for a conflict marker.`, {
    remedy: "Indent that line with `keepsake edit`.",
  });
}

function sharedText(app: App, tie: Tie): MemoryText {
  return versionsOf(app.db, tie.memoryRowId).find(({ version }) => version === tie.version)!;
}

/** A part that was not edited stays as the file has it, though it may be numbered or masked in this store. */
function editedText(memory: MemoryText, base: MemoryText, file: SharedFields): Omit<SharedFields, "links"> {
  const pick = <Key extends keyof MemoryText>(key: Key): SharedFields[Key] =>
    (Bun.deepEquals(memory[key], base[key]) ? file : memory)[key] as SharedFields[Key];
  return { title: pick("title"), content: pick("content"), aliases: pick("aliases"), tags: pick("tags") };
}

/** Those to other shared memories. A target that the store lacks came with the file, and may be on another branch. */
function sharedLinks({ db }: App, memory: Memory): SharedFields["links"] {
  const links = memory.links.flatMap(({ targetId, type }) => {
    const target = memoryById(db, targetId);
    const uuid = target ? target.team && tieOf(db, target.rowId)?.uuid : targetId;
    return uuid ? [{ targetId: uuid, type }] : [];
  });
  return links.sort((a, b) => (a.targetId + a.type < b.targetId + b.type ? -1 : 1));
}

/** It always holds the id, so two people who choose one title do not write one file. */
function freeName(folder: TeamFolder, memory: Memory, tie: Tie | undefined): string {
  const names = [...(tie ? [tie.name] : []), ...memoryFileNames(memory).slice(-2)];
  const name = names.find((each) => !lookAtFile(folder, each));
  if (name) return name;
  throw new UserError(`${pathInRepository(folder, names.at(-1))} is in the way.`, {
    remedy: "Move that file.",
  });
}
