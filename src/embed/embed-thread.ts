/** One thread of `parallel-embedder.ts`. */
import { errorMessage } from "../base/errors";
import type { Paths } from "../base/paths";
import { embedHere } from "./embedder";

export interface ThreadRequest {
  paths: Paths;
  text: string;
}

export type ThreadReply = { vector: Float32Array } | { failure: string };

Bun.unsafe.setJITPolicy(1);

addEventListener("message", async ({ data }: MessageEvent<ThreadRequest>) => {
  const reply: ThreadReply = await embedHere(data.paths, data.text, "lasting").then(
    (vector) => ({ vector }),
    (error: unknown) => ({ failure: errorMessage(error) }),
  );
  postMessage(reply);
});
