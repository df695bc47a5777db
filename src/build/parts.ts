/** Gathers the files that the binary carries, in the layout that `base/unpack.ts` reads. */
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { PARTS_PREFIX } from "../base/unpack";
import { sha256 } from "./download";
import { cachedFolder, ROOT } from "./folders";
import { writeModel } from "./model-files";

export async function gatherParts(): Promise<string> {
  const id = sha256(readFileSync(import.meta.path)).slice(0, 12);
  return cachedFolder(`${PARTS_PREFIX}${id}`, async (folder) => {
    await writeModel(join(folder, "model"));
    const modules = join(ROOT, "node_modules");
    const runtime = join(modules, "onnxruntime-node/bin/napi-v6", process.platform, process.arch);
    cpSync(runtime, join(folder, "onnxruntime"), { recursive: true });
    cpSync(join(modules, `sqlite-vec-linux-${process.arch}/vec0.so`), join(folder, "sqlite-vec/vec0.so"));
  });
}
