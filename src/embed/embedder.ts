import { existsSync } from "node:fs";
import { join } from "node:path";

import { errorMessage } from "../base/errors";
import type { Embedder } from "../base/passage";
import type { Paths } from "../base/paths";
import { embeddedPath, unpack } from "../base/unpack";
import type { Model, ModelUse } from "./model";

declare global {
  /** Where the bundled onnxruntime-node finds its addon; see `build/bundle-plugin.ts`. */
  var onnxAddonPath: string | undefined;
}

let model: Promise<Model> | undefined;

/** Loads the model on first use, once a thread. */
export function modelEmbedder(paths: Paths, use?: ModelUse): Embedder {
  return orWordsAlone((text) => embedHere(paths, text, use));
}

export async function embedHere(paths: Paths, text: string, use: ModelUse = "brief"): Promise<Float32Array> {
  model ??= load(paths, use);
  return (await model)(text);
}

let toldWhy = false;

/** Where the model cannot run, says why once and gives nothing. */
export function orWordsAlone(embed: Model): Embedder {
  return (text) =>
    embed(text).catch((error: unknown) => {
      if (!toldWhy)
        console.error(`Going by words alone, because the model cannot run: ${errorMessage(error)}`);
      toldWhy = true;
      return undefined;
    });
}

async function load(paths: Paths, use: ModelUse): Promise<Model> {
  if (!existsSync(embeddedPath("onnxruntime"))) {
    throw new Error(`there is no ONNX runtime for ${process.platform} on ${process.arch}.`);
  }
  const { disableTelemetry } = await import("./telemetry");
  disableTelemetry();
  globalThis.onnxAddonPath = join(unpack(paths, "onnxruntime"), "onnxruntime_binding.node");
  const { loadModel } = await import("./model");
  return loadModel(unpack(paths, "model"), use);
}
