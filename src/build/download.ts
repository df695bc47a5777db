import { basename, join } from "node:path";

import { UserError } from "../base/errors";
import { cachedFolder } from "./folders";

export function sha256(bytes: Uint8Array | string): string {
  return Bun.CryptoHasher.hash("sha256", bytes, "hex");
}

/** Gives the path of a cached copy, which is fetched once and kept only if it has the expected hash. */
export async function download(url: string, expectedSha256: string): Promise<string> {
  const name = basename(url);
  const folder = await cachedFolder(`downloads/${expectedSha256}`, async (draft) => {
    const bytes = await fetchBytes(url);
    if (sha256(bytes) !== expectedSha256) {
      throw new UserError(`${url} does not have the SHA-256 that this version pins.`, {
        remedy:
          "Build again. If it still differs, something between you and the server is changing the file.",
      });
    }
    await Bun.write(join(draft, name), bytes);
  });
  return join(folder, name);
}

async function fetchBytes(url: string): Promise<Uint8Array> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await response.bytes();
  } catch (cause) {
    throw new UserError(`Could not download ${url} (${cause}).`, {
      remedy: "The first build needs the network. Check the connection and build again.",
      cause,
    });
  }
}
