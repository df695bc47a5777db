/** A session lies in a folder as numbered parts, each with the turns that one export added. */
import { basename } from "node:path";

import type { Turn } from "../../base/turn";
import { addFile, type BackupFolder, filesIn, readFile } from "./folder";
import { digest, PartHeader, TurnLine } from "./format";

export interface Part {
  path: string;
  /** From 1. Two machines that write at once use the same. */
  number: number;
  header: PartHeader;
  turns: Turn[];
}

export function sessionFolder(sessionId: string): string {
  return `sessions/${/^[\w-]{8,80}$/.test(sessionId) ? sessionId : digest(sessionId)}`;
}

/** In order, and one at a time, so that a long session is never in memory as a whole. */
export function* readParts(folder: BackupFolder, subfolder: string): Generator<Part> {
  for (const path of filesIn(folder, subfolder, ".jsonl")) {
    const part = readFile(folder, path, (text) => {
      const [first, ...rest] = text.trim().split("\n");
      const header = PartHeader.parse(JSON.parse(first!));
      const turns = TurnLine.array()
        .length(header.turns)
        .parse(rest.map((line) => JSON.parse(line)));
      return { path, number: Number.parseInt(basename(path)), header, turns };
    });
    if (!part) continue;
    if (part.number > 0 && sessionFolder(part.header.session) === subfolder) yield part;
    else folder.problems.set(path, "has been moved or renamed");
  }
}

export function addPart(
  folder: BackupFolder,
  number: number,
  header: Omit<PartHeader, "turns">,
  turns: readonly Turn[],
): string {
  const lines = [
    { ...header, turns: turns.length },
    ...turns.map(({ key, kind, atMs, outcome, branch, follows, text, detail }) => ({
      key,
      kind,
      atMs,
      outcome,
      branch,
      follows,
      text,
      detail,
    })),
  ];
  const start = `${sessionFolder(header.session)}/${String(number).padStart(5, "0")}-`;
  return addFile(folder, start, lines.map((line) => `${JSON.stringify(line)}\n`).join(""), ".jsonl");
}
