import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { MODEL_NAME, MODEL_REVISION } from "../embed/model-id";
import { sortVocabulary } from "../embed/tokenizer";
import { download } from "./download";
import { cachedFolder } from "./folders";
import { fuseModel, wordVectorsOf } from "./model-graph";
import { tableOfRelatedTerms } from "./related-terms";

const PUBLISHED_SHA256 = {
  "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
  "vocab.txt": "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
  // Tests and the benchmark compare ours with the library's plain pipeline, which needs these too.
  "config.json": "7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7",
  "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
  "tokenizer_config.json": "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
};

type PublishedFile = keyof typeof PUBLISHED_SHA256;

function downloadPublished(name: PublishedFile): Promise<string> {
  return download(
    `https://huggingface.co/${MODEL_NAME}/resolve/${MODEL_REVISION}/${name}`,
    PUBLISHED_SHA256[name],
  );
}

/** A folder with the model as it was published. */
export function publishedModel(): Promise<string> {
  return cachedFolder(`model-${MODEL_REVISION}`, async (folder) => {
    for (const name of Object.keys(PUBLISHED_SHA256) as PublishedFile[]) {
      cpSync(await downloadPublished(name), join(folder, name));
    }
  });
}

/** Writes the files that `embed/model.ts` loads. */
export async function writeModel(folder: string): Promise<void> {
  const published = readFileSync(await downloadPublished("onnx/model_quantized.onnx"));
  const { graph, weights } = fuseModel(published, "weights.bin");
  const vocabulary = readFileSync(await downloadPublished("vocab.txt"), "utf8");
  await Bun.write(join(folder, "model_quantized.onnx"), graph);
  await Bun.write(join(folder, "weights.bin"), weights);
  await Bun.write(join(folder, "vocabulary.txt"), sortVocabulary(vocabulary));
  await Bun.write(join(folder, "config.json"), JSON.stringify({ model_type: "custom" }));
}

/** A folder with the table of related terms, which takes seconds to make and is the same for every target. */
export function relatedTerms(recipeId: string): Promise<string> {
  return cachedFolder(`terms-${recipeId}`, async (folder) => {
    const wordVectors = wordVectorsOf(readFileSync(await downloadPublished("onnx/model_quantized.onnx")));
    const vocabulary = readFileSync(await downloadPublished("vocab.txt"), "utf8");
    await Bun.write(join(folder, "related.txt"), tableOfRelatedTerms(vocabulary, wordVectors));
  });
}
