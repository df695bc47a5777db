import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

import * as z from "zod";

import { writeAtomically } from "../../base/files";
import { type Caller, isSameText, type Memory, nameKey } from "../../base/memory";
import { GLOBAL_OWNER } from "../../base/passage";
import { expandHome } from "../../base/paths";
import { type MemoryFile, renderMemoryFile } from "../../markdown/memory-file";
import { memoryFileNames } from "../../markdown/memory-file-name";
import { write } from "../../store/database";
import { addExportFolder } from "../../store/export-folders";
import { memoriesOf } from "../../store/memories";
import { versionsOf } from "../../store/memory-versions";
import type { App } from "../app";
import { requireUnshared } from "../team/folder";
import { readMemoryFolder } from "./folder";
import { Names } from "./inputs";
import { visibleOwners } from "./reach";
import { cleanText } from "./text";

export const ExportInput = z.object({ directory: z.string().min(1), tags: Names });

export interface Exported {
  folder: string;
  written: number;
  unchanged: number;
  /** Files of these memories that hold text which the store lacks, or that the model may not replace. */
  kept: string[];
}

/** Writes this project's and the global memories, one file each. No file is replaced whose text would be lost. */
export function exportMemories(
  app: App,
  input: z.output<typeof ExportInput>,
  caller: Caller = "person",
): Exported {
  const folder = resolve(app.cwd, expandHome(input.directory));
  requireUnshared(folder);
  const tags = new Set([...app.settings["export.tags"], ...input.tags].map(nameKey));
  const memories = memoriesOf(app.db, visibleOwners(app), ["active", "archived"]).filter(
    (memory) => tags.size === 0 || memory.tags.some((tag) => tags.has(nameKey(tag))),
  );
  const ids = new Set(memories.map((memory) => memory.id));
  if (!existsSync(folder)) mkdirSync(folder, { recursive: true });
  write(app.db, () => addExportFolder(app.db, "markdown", folder));
  const earlier = new Map(readMemoryFolder(folder).saved.map((saved) => [saved.file.id, saved]));
  // Some file systems take names that differ in case or composition as one.
  const taken = new Set(readdirSync(folder).map(nameKey));

  const exported: Exported = { folder, written: 0, unchanged: 0, kept: [] };
  for (const memory of memories) {
    const text = renderMemoryFile(
      fileOf({ ...memory, links: memory.links.filter((link) => ids.has(link.targetId)) }),
    );
    const old = earlier.get(memory.id);
    const names = memoryFileNames(memory);
    const name = names.find((each) => old && nameKey(each) === nameKey(old.name))
      ? old!.name
      : names.find((each) => !taken.has(each));
    if (old?.text === text) exported.unchanged++;
    else if (!name || (old && !mayReplace(app, memory, old, caller)))
      exported.kept.push(old?.name ?? names[0]!);
    else {
      writeAtomically(join(folder, name), text);
      if (old && old.name !== name) rmSync(join(folder, old.name));
      taken.add(name);
      exported.written++;
    }
  }
  return exported;
}

/** With the personal fields. */
export function fileOf(memory: Memory): MemoryFile {
  const scope = memory.ownerId === GLOBAL_OWNER ? "global" : "project";
  return { ...memory, scope, archived: memory.status !== "active" };
}

/** A file is ours, and untouched, when it is just what we would write for its fields. */
function mayReplace(
  app: App,
  memory: Memory,
  old: { file: MemoryFile; text: string },
  caller: Caller,
): boolean {
  const isOurs =
    old.file.scope !== undefined && renderMemoryFile(old.file) === old.text.replaceAll("\r\n", "\n");
  if (caller === "model" && !isOurs) return false;
  const text = cleanText(app.redact, old.file);
  return versionsOf(app.db, memory.rowId).some((version) => isSameText(version, text));
}
