/** Importing this file loads the ONNX runtime, so only `embedder.ts` does, once telemetry is off. */
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { BertModel, BertTokenizer, env, type Tensor } from "@huggingface/transformers";

import { DIMENSIONS, MAX_TOKENS } from "./model-id";

export type Model = (text: string) => Promise<Float32Array>;

/** Enough for `MAX_TOKENS` of any ordinary text, and a bound on the time that the tokenizer takes. */
const MAX_CHARS = MAX_TOKENS * 16;

env.allowRemoteModels = false;
env.useFSCache = false;

export async function loadModel(folder: string): Promise<Model> {
  const readJson = (name: string): object => JSON.parse(readFileSync(join(folder, name), "utf8"));
  const tokenizer = new BertTokenizer(readJson("tokenizer.json"), readJson("tokenizer_config.json"));
  const model = await BertModel.from_pretrained(folder, {
    dtype: "q8",
    subfolder: "",
    session_options: { intraOpNumThreads: 1, interOpNumThreads: 1 },
  });

  // One text at a time: the 8-bit model scales over a whole batch, so batching would change the vectors.
  return async (text) => {
    const tokens = tokenizer(text.slice(0, MAX_CHARS), { truncation: true, max_length: MAX_TOKENS });
    const output: { last_hidden_state: Tensor } = await model(tokens);
    return unitMean(output.last_hidden_state.data as Float32Array);
  };
}

function unitMean(tokenVectors: Float32Array): Float32Array {
  const sum = new Float32Array(DIMENSIONS);
  for (let i = 0; i < tokenVectors.length; i++) sum[i % DIMENSIONS]! += tokenVectors[i]!;
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}
