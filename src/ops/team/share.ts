import { rmSync } from "node:fs";
import { join } from "node:path";

import { UserError } from "../../base/errors";
import { type Memory, shortId } from "../../base/memory";
import { write } from "../../store/database";
import { writeMemories } from "../../store/memory-writes";
import { saveTie, sharingIn, tieOf } from "../../store/team";
import { type App, requireWritable } from "../app";
import { requireActive, requireMemory } from "../memories/reach";
import { nameOf } from "../memories/report";
import { lookAtFolder, pathInRepository, type TeamFolder } from "./folder";
import { readUnchanged, requireShareable, writeOut, type Written } from "./write-out";

export function share(app: App, references: readonly string[]): Written[] {
  const folder = openFolder(app);
  return write(app.db, () => {
    const memories = distinct(
      references.map((reference) => requireOfProject(app, requireActive(app, reference))),
    );
    // All are checked before the first file is written.
    for (const memory of memories) {
      requireShareable(memory);
      fileOf(app, folder, memory);
    }
    const first = mark(app, memories, true).map((memory) => writeOut(app, folder, memory));
    // Now that each has a file, the links among them can be written.
    const filled = lookAtFolder(folder.worktree);
    return first.map((one) => ({
      ...one,
      changed: writeOut(app, filled, one.memory).changed || one.changed,
    }));
  });
}

/** Deletes each file, and keeps the memory as the user's own. */
export function unshare(app: App, references: readonly string[]): { memory: Memory; path?: string }[] {
  const folder = openFolder(app);
  return write(app.db, () => {
    const memories = distinct(
      references.map((reference) => requireOfProject(app, requireMemory(app, reference))),
    );
    const personal = memories.find(
      ({ team, rowId }) => !team && tieOf(app.db, rowId)?.presence !== "present",
    );
    if (personal)
      throw new UserError(`${nameOf(personal)} is not shared.`, {
        remedy: "`keepsake team` lists those that are.",
      });
    const paths = memories.map((memory) => fileOf(app, folder, memory));
    return mark(app, memories, false).map((memory, at) => {
      const path = paths[at];
      if (path) rmSync(path);
      const tie = tieOf(app.db, memory.rowId);
      if (tie) saveTie(app.db, { ...tie, mine: true, presence: "away" });
      return { memory, path };
    });
  });
}

function openFolder(app: App): TeamFolder {
  requireWritable(app);
  if (!sharingIn(app.db, app.project.rowId)) {
    throw new UserError(`Team memory is off in ${app.project.name}.`, {
      remedy: "Turn it on with `keepsake team on`.",
    });
  }
  const folder = lookAtFolder(app.place.folder);
  if (!folder.fault) return folder;
  throw new UserError(`${pathInRepository(folder)} cannot be used: ${folder.fault}.`, {
    remedy: "Mend that, or name another folder with team.folder in keepsake.toml.",
  });
}

function requireOfProject(app: App, memory: Memory): Memory {
  if (memory.ownerId === app.project.rowId) return memory;
  throw new UserError(`${nameOf(memory)} is global, or another project's.`, {
    remedy: `To move it here: keepsake edit ${shortId(memory)} --project`,
  });
}

/** Its path in this checkout, if it has one that may be replaced. */
function fileOf(app: App, folder: TeamFolder, memory: Memory): string | undefined {
  const tie = tieOf(app.db, memory.rowId);
  return tie?.presence === "present" ? join(folder.path, readUnchanged(folder, tie).name) : undefined;
}

function mark(app: App, memories: readonly Memory[], team: boolean): Memory[] {
  return writeMemories(
    app.db,
    memories.map((before) => ({ before, after: { ...before, team } })),
  );
}

function distinct(memories: readonly Memory[]): Memory[] {
  return [...new Map(memories.map((memory) => [memory.id, memory])).values()];
}
