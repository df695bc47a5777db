/** Groups transcripts by project before any of them is stored. */
import { locate } from "../projects/locate";
import type { Source } from "../sessions/capture";

/** A transcript says where it ran near its start, though a pasted prompt may come first. */
const OPENING_BYTES = [16 * 1024, 1024 * 1024];

export interface FoundProject {
  root: string;
  /** In the order given. */
  sources: Source[];
}

export function groupByProject(sources: readonly Source[]): FoundProject[] {
  const byRoot = Map.groupBy(sources, (source) => {
    const cwd = launchFolder(source);
    return cwd && locate(cwd).root;
  });
  return [...byRoot].flatMap(([root, inRoot]) => (root ? [{ root, sources: inRoot }] : []));
}

function launchFolder({ reader, transcript }: Source): string | undefined {
  try {
    for (const limitBytes of OPENING_BYTES) {
      const { cwd, finished } = reader.read(transcript, undefined, limitBytes);
      if (cwd || finished) return cwd;
    }
  } catch {
    // Capture reports a transcript that cannot be read.
  }
  return undefined;
}
