/** Finds and reads Codex's transcripts: `sessions/YYYY/MM/DD/rollout-<time>-<session id>.jsonl`. */
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { errorCode, UserError } from "../../base/errors";
import { foldersUpFrom } from "../../base/files";
import { LIMITS, sizeName } from "../../base/limits";
import type { Turn } from "../../base/turn";
import type { Transcript, TranscriptPart, Transcripts } from "../agent";
import { parseRecord, readRecords } from "../lines";
import { readWithTrail } from "../prompt-trail";
import { fileTranscript, namesIn, peek } from "../transcript-files";
import { RolloutReader } from "./transcripts-reader";

const ROLLOUT_NAME = /rollout-[\dT-]{19}-([0-9a-f-]{36})(_[0-9a-f-]{36})?\.jsonl(?:\.zst)?$/;
const FOLDERS = ["archived_sessions", "sessions"];
const KEPT_RECORDS = /"end_ordinal_exclusive":(\d+)/;
const HEADER_BYTES = 256 * 1024;

export const transcripts: Transcripts = {
  lacksBranches: true,

  find(configFolder) {
    return [...new Map(filesIn(configFolder).map((file) => [file.sessionId, file])).values()];
  },

  of(event) {
    return transcriptAt(event.transcriptPath ?? "");
  },

  /** A rewind continues the session in a new file. A position names the file that it lies in. */
  read(latest, position, limitBytes) {
    return readWithTrail(position, (trail, place = "") => {
      const [name = "", offset] = place.split(";");
      const files = name === nameOf(latest) ? [latest] : filesUpTo(latest);
      const index = Math.max(0, files.map(nameOf).indexOf(name));
      const [file = latest, next] = files.slice(index);
      const reader = new RolloutReader(file, trail);
      const part = file.path.endsWith(".zst")
        ? readCompressed(file.path, reader)
        : readRecords(file.path, name === nameOf(file) ? offset : undefined, limitBytes, reader);
      const finished = part.finished || reader.isSubagent;
      if (!finished || !next)
        return { ...part, ...reader.facts, finished, position: `${nameOf(file)};${part.position}` };

      const keptRecords = Number(KEPT_RECORDS.exec(peek(next.path, "head", HEADER_BYTES))?.[1]);
      trail.rewindWhile((ordinal) => Number(ordinal) >= keptRecords);
      return { ...part, ...reader.facts, finished: false, position: `${nameOf(next)};` };
    });
  },
};

function transcriptAt(path: string): Transcript | undefined {
  const sessionId = ROLLOUT_NAME.exec(path)?.[1];
  return sessionId ? fileTranscript(sessionId, path) : undefined;
}

/** Tells the files of one session apart, and sorts them by age. The first one's is empty. */
function nameOf({ path }: Transcript): string {
  return ROLLOUT_NAME.exec(path)?.[2] ?? "";
}

/** Oldest first within each session. Of a plain file and its compressed copy, the plain one counts. */
function filesIn(configFolder: string): Transcript[] {
  const files = FOLDERS.map((name) => join(configFolder, name))
    .flatMap((folder) =>
      namesIn(folder, { recursive: true })
        .sort()
        .reverse()
        .map((name) => join(folder, name)),
    )
    .flatMap((path) => transcriptAt(path) ?? []);
  const byName = new Map(files.map((file) => [file.sessionId + nameOf(file), file]));
  return [...byName.keys()].sort().map((name) => byName.get(name)!);
}

function filesUpTo(latest: Transcript): Transcript[] {
  const folder = foldersUpFrom(latest.path).find((path) => FOLDERS.includes(basename(path)));
  const files = folder ? filesIn(dirname(folder)) : [];
  return [
    ...files.filter((file) => file.sessionId === latest.sessionId && nameOf(file) < nameOf(latest)),
    latest,
  ];
}

/** A compressed file no longer grows, and is read whole. Its turns have the keys that they had before. */
function readCompressed(path: string, reader: RolloutReader): TranscriptPart {
  const bytes = unpack(path);
  const turns: Turn[] = [];
  let badLines = 0;
  for (let start = 0, end: number; start < bytes.length; start = end) {
    end = bytes.indexOf("\n", start) + 1 || bytes.length;
    const line = bytes.toString("utf8", start, end).trim();
    try {
      if (line) turns.push(...reader.take(parseRecord(line), start));
    } catch {
      badLines++;
    }
  }
  return { turns, badLines, position: String(bytes.length), finished: true };
}

function unpack(path: string): Buffer {
  // Loaded here, so that no hook pays for it.
  const { zstdDecompressSync } = process.getBuiltinModule("node:zlib");
  const packed = readFileSync(path);
  try {
    return zstdDecompressSync(packed, { maxOutputLength: LIMITS.unpackedTranscriptBytes });
  } catch (cause) {
    const fault =
      errorCode(cause) === "ERR_BUFFER_TOO_LARGE"
        ? `unpacks to over ${sizeName(LIMITS.unpackedTranscriptBytes)}`
        : "is damaged";
    throw new UserError(`This compressed transcript ${fault}.`, {
      remedy: "Unpack it in place with `zstd -d`, and run `keepsake sync`.",
      cause,
    });
  }
}
