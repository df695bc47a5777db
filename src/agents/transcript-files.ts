/** Transcripts that are files. */
import { closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";

import type { Transcript } from "./agent";

export function fileTranscript(sessionId: string, path: string): Transcript | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  return {
    sessionId,
    path,
    stamp: `${stats.size}:${stats.mtimeMs}`,
    modifiedAtMs: Math.floor(stats.mtimeMs),
    sizeBytes: stats.size,
  };
}

/** One stray file or closed folder must not hide the rest. */
export function namesIn(folder: string, options?: { recursive: boolean }): string[] {
  try {
    return readdirSync(folder, { ...options, encoding: "utf8" });
  } catch {
    return [];
  }
}

/** At most `limitBytes` from one end of a file; empty when it cannot be read. */
export function peek(path: string, end: "head" | "tail", limitBytes: number): string {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const sizeBytes = fstatSync(file).size;
    const buffer = Buffer.allocUnsafe(Math.min(limitBytes, sizeBytes));
    const fromBytes = end === "head" ? 0 : sizeBytes - buffer.length;
    return buffer.toString("utf8", 0, readSync(file, buffer, 0, buffer.length, fromBytes));
  } catch {
    return "";
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
