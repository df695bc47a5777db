/** Finds and reads Gemini CLI's transcripts: `tmp/<project>/chats/session-<time>-<start of id>.jsonl`. */
import { join } from "node:path";

import type { Transcript, Transcripts } from "../agent";
import { readRecords } from "../lines";
import { readWithTrail } from "../prompt-trail";
import { fileTranscript, namesIn, peek } from "../transcript-files";
import { ChatReader } from "./transcripts-reader";

const HEAD_BYTES = 4096;

export const transcripts: Transcripts = {
  lacksBranches: true,

  /** Subagents' files lie a folder deeper. Their results reach the parent's transcript. */
  find(configFolder) {
    const projects = join(configFolder, "tmp");
    return namesIn(projects).flatMap((project) => transcriptsIn(join(projects, project, "chats"), ".jsonl"));
  },

  /** After a resume, the path in the payload may name a new file that holds no conversation. */
  of({ transcriptPath, sessionId }) {
    if (!transcriptPath) return undefined;
    const candidates = transcriptsIn(join(transcriptPath, ".."), `-${sessionId.slice(0, 8)}.jsonl`);
    return candidates.find((transcript) => transcript.sessionId === sessionId);
  },

  read(transcript, position, limitBytes) {
    const cwd = peek(join(transcript.path, "../../.project_root"), "head", HEAD_BYTES).trim() || undefined;
    return readWithTrail(position, (trail, offset) => {
      const reader = new ChatReader(transcript, trail);
      return { ...readRecords(transcript.path, offset, limitBytes, reader), ...reader.facts, cwd };
    });
  },
};

/** Of two files of one session, the longer is the one that the client goes on writing. */
function transcriptsIn(folder: string, ending: string): Transcript[] {
  const bySession = new Map<string, Transcript>();
  for (const name of namesIn(folder)) {
    if (!name.startsWith("session-") || !name.endsWith(ending)) continue;
    const path = join(folder, name);
    const sessionId = /"sessionId": ?"([\w-]+)"/.exec(peek(path, "head", HEAD_BYTES))?.[1];
    const found = sessionId && fileTranscript(sessionId, path);
    if (found && found.sizeBytes > (bySession.get(sessionId)?.sizeBytes ?? 0))
      bySession.set(sessionId, found);
  }
  return [...bySession.values()];
}
