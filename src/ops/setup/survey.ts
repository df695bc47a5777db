/** Groups transcripts by project before any of them is stored. */
import { dirname } from "node:path";

import { locate } from "../projects/locate";
import { launchFolder, type Source } from "../sessions/capture";

/** A transcript says where it ran near its start, though a pasted prompt may come first. */
const OPENING_BYTES = [16 * 1024, 1024 * 1024];

export interface FoundProject {
  root: string;
  /** In the order given. */
  sources: Source[];
}

export function groupByProject(sources: readonly Source[]): FoundProject[] {
  const byRoot = Map.groupBy(sources, (source) => {
    const cwd = folderOf(source);
    return cwd && locate(cwd).root;
  });
  return [...byRoot].flatMap(([root, inRoot]) => (root ? [{ root, sources: inRoot }] : []));
}

function folderOf({ reader, transcript }: Source): string | undefined {
  try {
    for (const limitBytes of OPENING_BYTES) {
      const part = reader.read(transcript, undefined, limitBytes);
      if (part.cwd) return launchFolder(part, dirname(transcript.path));
      if (part.finished) break;
    }
  } catch {
    // Capture reports a transcript that cannot be read.
  }
  return undefined;
}
