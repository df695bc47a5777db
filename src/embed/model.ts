/** Importing this file loads the ONNX runtime, so only `embedder.ts` does, once telemetry is off. */
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { env, PreTrainedModel, Tensor } from "@huggingface/transformers";

import { MAX_TOKENS } from "./model-id";
import { tokenize } from "./tokenizer";

export type Model = (text: string) => Promise<Float32Array>;

/** Whether a process is known to have many texts coming. */
export type ModelUse = "brief" | "lasting";

/** Enough for `MAX_TOKENS` of any ordinary text, and a bound on the time that the tokenizer takes. */
const MAX_CHARS = MAX_TOKENS * 16;

/** Packing the weights makes each run faster, but costs as much as several runs, and most commands need one. */
const RUNS_BEFORE_PACKING = 2;

env.allowRemoteModels = false;
env.useFSCache = false;

export function loadModel(folder: string, use: ModelUse): Model {
  const vocabulary = readFileSync(join(folder, "vocabulary.txt"), "utf8");
  const packAtRun = use === "lasting" ? 0 : RUNS_BEFORE_PACKING;
  let session: Promise<PreTrainedModel>;
  let runs = 0;

  // One text a run: the 8-bit model scales over a whole batch, so batching would change the vectors.
  return async (text) => {
    if (runs === 0 || runs === packAtRun) session = openSession(folder, { packed: runs === packAtRun });
    runs++;
    const ids = tokenize(vocabulary, text.slice(0, MAX_CHARS), MAX_TOKENS);
    const inputs = { input_ids: row(ids), position_ids: row([...ids.keys()]) };
    const output: { sentence_embedding: Tensor } = await (await session).forward(inputs);
    return output.sentence_embedding.data as Float32Array;
  };
}

function openSession(folder: string, { packed }: { packed: boolean }): Promise<PreTrainedModel> {
  return PreTrainedModel.from_pretrained(folder, {
    dtype: "q8",
    subfolder: "",
    session_options: {
      // The build has already optimised the graph.
      graphOptimizationLevel: "disabled",
      intraOpNumThreads: 1,
      interOpNumThreads: 1,
      extra: { session: { disable_prepacking: packed ? "0" : "1" } },
    },
  });
}

function row(values: number[]): Tensor {
  return new Tensor("int64", BigInt64Array.from(values, BigInt), [1, values.length]);
}
