/** Finds and reads Claude Code's transcripts: `projects/<launch folder>/<session id>.jsonl`. */
import { basename, join } from "node:path";

import type { Transcript, Transcripts } from "../agent";
import { readRecords } from "../lines";
import { fileTranscript, namesIn } from "../transcript-files";
import { TranscriptReader } from "./transcripts-reader";

const EXTENSION = ".jsonl";

export const transcripts: Transcripts = {
  find(configFolder) {
    const projects = join(configFolder, "projects");
    const bySession = new Map<string, Transcript>();
    for (const folder of namesIn(projects)) {
      for (const name of namesIn(join(projects, folder))) {
        const found = transcriptAt(join(projects, folder, name));
        // A session that moved to a worktree may leave a shorter file behind.
        if (found && found.sizeBytes > (bySession.get(found.sessionId)?.sizeBytes ?? 0))
          bySession.set(found.sessionId, found);
      }
    }
    return [...bySession.values()];
  },

  of(event) {
    return event.transcriptPath ? transcriptAt(event.transcriptPath) : undefined;
  },

  read(transcript, position, limitBytes) {
    const reader = new TranscriptReader(transcript);
    return { ...readRecords(transcript.path, position, limitBytes, reader), ...reader.facts };
  },
};

/** A subagent's file is no session: its result reaches the parent's transcript. */
function transcriptAt(path: string): Transcript | undefined {
  const name = basename(path);
  if (!name.endsWith(EXTENSION) || name.startsWith("agent-")) return undefined;
  return fileTranscript(name.slice(0, -EXTENSION.length), path);
}
