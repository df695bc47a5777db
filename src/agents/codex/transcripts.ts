/** Finds and reads Codex's transcripts: `sessions/YYYY/MM/DD/rollout-<time>-<session id>.jsonl`. */
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { errorCode, UserError } from "../../base/errors";
import type { Turn } from "../../base/turn";
import type { Transcript, TranscriptPart, Transcripts } from "../agent";
import { parseRecord, readRecords } from "../lines";
import { PromptTrail, readWithTrail } from "../prompt-trail";
import { fileTranscript, namesIn } from "../transcript-files";
import { RolloutReader } from "./transcripts-reader";

const ROLLOUT_NAME = /rollout-[\dT-]{19}-([0-9a-f-]{36})[^\\/.]*\.jsonl(?:\.zst)?$/;
const MAX_UNPACKED_MB = 256;

export const transcripts: Transcripts = {
  lacksBranches: true,

  find(configFolder) {
    const found = ["archived_sessions", "sessions"]
      .map((name) => join(configFolder, name))
      .flatMap((folder) => namesIn(folder, { recursive: true }).map((name) => join(folder, name)))
      .flatMap((path) => transcriptAt(path) ?? [])
      .sort((a, b) => a.modifiedAtMs - b.modifiedAtMs);
    return [...new Map(found.map((transcript) => [transcript.sessionId, transcript])).values()];
  },

  of(event) {
    return transcriptAt(event.transcriptPath ?? "");
  },

  read(transcript, position, limitBytes) {
    if (transcript.path.endsWith(".zst")) return readCompressed(transcript);
    return readWithTrail(position, (trail, offset) => {
      const reader = new RolloutReader(transcript, trail);
      const part = readRecords(transcript.path, offset, limitBytes, reader);
      return { ...part, ...reader.facts, finished: part.finished || reader.isSubagent };
    });
  },
};

function transcriptAt(path: string): Transcript | undefined {
  const sessionId = ROLLOUT_NAME.exec(path)?.[1];
  return sessionId ? fileTranscript(sessionId, path) : undefined;
}

/** A compressed file no longer grows, and is read whole. Its turns have the keys that they had before. */
function readCompressed(transcript: Transcript): TranscriptPart {
  const bytes = unpack(transcript.path);
  const reader = new RolloutReader(transcript, new PromptTrail());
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
  return { turns, badLines, position: "start|", finished: true, ...reader.facts };
}

function unpack(path: string): Buffer {
  // Loaded here, so that no hook pays for it.
  const { zstdDecompressSync } = process.getBuiltinModule("node:zlib");
  const packed = readFileSync(path);
  try {
    return zstdDecompressSync(packed, { maxOutputLength: MAX_UNPACKED_MB * 1024 * 1024 });
  } catch (cause) {
    const fault =
      errorCode(cause) === "ERR_BUFFER_TOO_LARGE" ? `unpacks to over ${MAX_UNPACKED_MB} MB` : "is damaged";
    throw new UserError(`This compressed transcript ${fault}.`, {
      remedy: "Unpack it in place with `zstd -d`, and run `keepsake sync`.",
      cause,
    });
  }
}
