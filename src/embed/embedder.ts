import { join } from "node:path";

import { errorMessage } from "../base/errors";
import type { Embedder } from "../base/passage";
import type { Paths } from "../base/paths";
import { unpack } from "../base/unpack";
import type { Model } from "./model";

declare global {
  /** Where the bundled onnxruntime-node finds its addon; see `build/bundle-plugin.ts`. */
  var onnxAddonPath: string | undefined;
}

let model: Promise<Model | undefined> | undefined;

/** Loads the model on first use, once a process. Where it cannot run, says why once and gives nothing. */
export function modelEmbedder(
  paths: Paths,
  onUnavailable: (message: string) => void = console.error,
): Embedder {
  return async (text) => {
    model ??= load(paths).catch((error: unknown) => {
      onUnavailable(
        `keepsake is going by words alone, because its model cannot run here: ${errorMessage(error)}`,
      );
      return undefined;
    });
    return (await model)?.(text);
  };
}

async function load(paths: Paths): Promise<Model> {
  const { disableTelemetry } = await import("./telemetry");
  disableTelemetry();
  globalThis.onnxAddonPath = join(unpack(paths, "onnxruntime"), "onnxruntime_binding.node");
  const { loadModel } = await import("./model");
  return loadModel(unpack(paths, "model"));
}
