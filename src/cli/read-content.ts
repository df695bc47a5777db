import { UserError } from "../base/errors";
import { LIMITS } from "../base/limits";

/** Reads a memory's content from standard input, and stops as soon as it is too long. */
export async function readPipedContent(): Promise<string> {
  let content = "";
  for await (const piece of Bun.stdin.stream().pipeThrough(new TextDecoderStream())) {
    content += piece;
    if (content.length > LIMITS.memoryChars) break;
  }
  if (content.trim()) return content;
  throw new UserError("No content came on standard input.", {
    remedy: "Give it as an argument, or pipe it in.",
  });
}
