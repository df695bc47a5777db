/** Finds the memories that say nearly the same as a text, or something related. */
import { logFailure } from "../../base/log";
import type { Memory, MemoryText } from "../../base/memory";
import { cutText, PASSAGE_CHARS } from "../../rank/cut";
import { blend, cosineOfAtLeast, RELATED_COSINE } from "../../rank/likeness";
import { memoryByRowId } from "../../store/memories";
import type { App } from "../app";
import { find } from "../search/find";

const CANDIDATES = 6;
/** A candidate whose best passage is less like the text than this is not worth a closer look. */
const CANDIDATE_COSINE = 0.4;

export interface Neighbour {
  memory: Memory;
  cosine: number;
}

/** Nearest first. There are none where the model or the vector file cannot be used. */
export async function findNeighbours(
  app: App,
  text: MemoryText,
  owners: readonly number[],
): Promise<Neighbour[]> {
  const opening = cutText(text.content.slice(0, 2 * PASSAGE_CHARS))[0]?.text ?? "";
  const { matches } = await find(app, {
    query: `${text.title}\n${opening.slice(0, PASSAGE_CHARS / 4)}`.toWellFormed(),
    shelves: owners.map((ownerId) => ({ kind: "memories", ownerId })),
    limit: CANDIDATES,
    perSource: 1,
    literal: true,
  });
  const candidates = matches
    .filter(({ cosine = 0 }) => cosine >= CANDIDATE_COSINE)
    .flatMap((match) => memoryByRowId(app.db, match.sourceId) ?? []);
  if (candidates.length === 0) return [];

  const embed = async (part: string): Promise<ArrayLike<number> | undefined> =>
    (await app.askWorker("embed", part)) ?? app.embed(part);
  const [title, content, { vectorsOf }] = await Promise.all([
    embed(text.title),
    embed(opening),
    import("./vectors"),
  ]);
  if (!title || !content) return [];
  const own = blend([title, content]);
  try {
    return vectorsOf(app, candidates)
      .map(({ memory, vector }) => ({ memory, cosine: cosineOfAtLeast(own, vector, RELATED_COSINE) ?? 0 }))
      .filter(({ cosine }) => cosine > 0)
      .sort((a, b) => b.cosine - a.cosine);
  } catch (error) {
    logFailure(app.paths, "memorize", error, app.redact);
    return [];
  }
}
