/** A memory lies in a folder as files that join into one record. */
import { basename } from "node:path";

import { isSameText } from "../../base/memory";
import { write } from "../../store/database";
import { memoryById } from "../../store/memories";
import { cleanText } from "../memories/text";
import type { Exchange } from "./exchange";
import { addJson, type BackupFolder, filesIn, readJson, removeDrafts, removeFile } from "./folder";
import { MemoryFile } from "./format";
import { isBarred, keepClocks, recordOf } from "./memory-clocks";
import { emptyRecord, isEmpty, joinRecords, lackingIn } from "./memory-record";

export function readRecord(folder: BackupFolder, subfolder: string): MemoryFile {
  return [...filesOf(folder, subfolder).values()].reduce(joinRecords, emptyRecord(basename(subfolder)));
}

/** Removes a barred memory from the folder, and masks what a newer rule finds in another. Gives what is left. */
export function clearMemory(exchange: Exchange, subfolder: string): MemoryFile | undefined {
  const { app, folder } = exchange;
  removeDrafts(folder, subfolder);
  const files = filesOf(folder, subfolder);
  const record = [...files.values()].reduce(joinRecords, emptyRecord(basename(subfolder)));
  if (isBarred(exchange, record)) {
    for (const path of filesIn(folder, subfolder, ".json")) removeFile(folder, path);
    return undefined;
  }
  for (const [path, file] of files) {
    const versions = file.versions.map((version) => ({ ...version, ...cleanText(app.redact, version) }));
    if (versions.every((version, at) => isSameText(version, file.versions[at]!))) continue;
    addJson(folder, subfolder, { ...file, versions });
    removeFile(folder, path);
  }
  return record;
}

/** Adds what `held`, the folder's record, lacks, and gives that. */
export function exportMemory(exchange: Exchange, held: MemoryFile): MemoryFile | undefined {
  const { app, folder } = exchange;
  const record = write(app.db, () => {
    const memory = memoryById(app.db, held.memory);
    if (!memory) return undefined;
    const { record, clocks } = recordOf(exchange, memory);
    keepClocks(app.db, memory.rowId, clocks);
    return record;
  });
  const lacking = record && !isBarred(exchange, record) ? lackingIn(held, record) : undefined;
  if (!lacking || isEmpty(lacking)) return undefined;
  addJson(folder, `memories/${held.memory}`, lacking);
  return lacking;
}

function filesOf(folder: BackupFolder, subfolder: string): Map<string, MemoryFile> {
  const files = new Map<string, MemoryFile>();
  for (const path of filesIn(folder, subfolder, ".json")) {
    const file = readJson(folder, path, MemoryFile);
    if (file?.memory === basename(subfolder)) files.set(path, file);
    else if (file) folder.problems.set(path, "has been moved or renamed");
  }
  return files;
}
