/** Gathers the files that the binary carries, in the layout that `base/unpack.ts` reads. */
import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

import { PARTS_PREFIX } from "../base/unpack";
import { MODEL_NAME, MODEL_REVISION } from "../embed/model-id";
import { download, sha256 } from "./download";
import { cachedFolder, ROOT } from "./folders";

const MODEL_FILES = {
  "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
  "config.json": "7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7",
  "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
  "tokenizer_config.json": "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
};

export async function gatherParts(): Promise<string> {
  const id = sha256(readFileSync(import.meta.path)).slice(0, 12);
  return cachedFolder(`${PARTS_PREFIX}${id}`, async (folder) => {
    for (const [name, hash] of Object.entries(MODEL_FILES)) {
      const file = await download(
        `https://huggingface.co/${MODEL_NAME}/resolve/${MODEL_REVISION}/${name}`,
        hash,
      );
      cpSync(file, join(folder, "model", basename(name)));
    }
    const modules = join(ROOT, "node_modules");
    const runtime = join(modules, "onnxruntime-node/bin/napi-v6", process.platform, process.arch);
    cpSync(runtime, join(folder, "onnxruntime"), { recursive: true });
    cpSync(join(modules, `sqlite-vec-linux-${process.arch}/vec0.so`), join(folder, "sqlite-vec/vec0.so"));
  });
}
