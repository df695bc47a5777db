/**
 * Rewrites the published model, with the same weights, as the fused operators that the ONNX runtime runs
 * fastest. The published graph has 700 small nodes, which the runtime would have to optimise at every
 * start. This one needs no optimising, and keeps its weights in a file that is mapped and not read.
 */
import { onnx } from "onnx-proto";

import { DIMENSIONS } from "../embed/model-id";

const { FLOAT, INT64 } = onnx.TensorProto.DataType;
const { AttributeType } = onnx.AttributeProto;

const LAYERS = 6;
const HEADS = integer("num_heads", 12);
const EPSILON = { name: "epsilon", type: AttributeType.FLOAT, f: 1e-12 };
const FUSED = "com.microsoft";
const WEIGHT_ALIGNMENT_BYTES = 64;

export function fuseModel(
  published: Uint8Array,
  weightsName: string,
): { graph: Uint8Array; weights: Buffer } {
  const source = onnx.ModelProto.decode(published).graph!;
  const node = describeNodes(source);
  const used = new Set(node.flatMap(({ input }) => input!));
  const { initializer, weights } = moveWeightsOut(
    source.initializer!.filter(({ name }) => used.has(name!)),
    weightsName,
  );
  const graph = onnx.ModelProto.encode({
    irVersion: 8,
    opsetImport: [{ version: 17 }, { domain: FUSED, version: 1 }],
    graph: {
      name: "fused",
      node,
      initializer,
      // With one text a run there is no padding, and so no attention mask.
      input: ["input_ids", "token_type_ids", "position_ids"].map((name) =>
        tensor(name, INT64, [1, "tokens"]),
      ),
      output: [tensor("sentence_embedding", FLOAT, [1, DIMENSIONS])],
    },
  }).finish();
  return { graph, weights };
}

/** A row of bytes for each entry of the vocabulary. */
export function wordVectorsOf(published: Uint8Array): Uint8Array {
  const { initializer } = onnx.ModelProto.decode(published).graph!;
  return initializer!.find(({ name }) => name === "embeddings.word_embeddings.weight_quantized")!.rawData!;
}

function describeNodes(source: onnx.IGraphProto): onnx.INodeProto[] {
  const nodes: onnx.INodeProto[] = [];
  const add = (opType: string, input: string[], more: onnx.INodeProto = {}): string => {
    const node = { opType, input, output: [`value${nodes.length}`], ...more };
    nodes.push(node);
    return node.output![0]!;
  };
  const lookUp = (table: string, ids: string): string => {
    const weight = `embeddings.${table}_embeddings.weight`;
    const rows = add("Gather", [`${weight}_quantized`, ids]);
    return add("DequantizeLinear", [rows, `${weight}_scale`, `${weight}_zero_point`]);
  };
  const dense = (input: string, name: string): string => {
    const weight = matrixOf(source, name);
    // The weights are symmetric, so they need no zero point.
    const inputs = [input, `${weight}_quantized`, `${weight}_scale`, "", `${name}.bias`];
    return add("DynamicQuantizeMatMul", inputs, { domain: FUSED });
  };
  const addAndNormalize = (first: string, second: string, name: string): string => {
    const inputs = [add("Add", [first, second]), `${name}.LayerNorm.weight`, `${name}.LayerNorm.bias`];
    return add("LayerNormalization", inputs, { attribute: [EPSILON] });
  };

  const words = add("Add", [lookUp("word", "input_ids"), lookUp("token_type", "token_type_ids")]);
  let state = addAndNormalize(words, lookUp("position", "position_ids"), "embeddings");
  for (let index = 0; index < LAYERS; index++) {
    const layer = `encoder.layer.${index}`;
    const projections = ["query", "key", "value"].map((name) =>
      dense(state, `${layer}.attention.self.${name}`),
    );
    const attended = add("MultiHeadAttention", projections, { domain: FUSED, attribute: [HEADS] });
    state = addAndNormalize(
      dense(attended, `${layer}.attention.output.dense`),
      state,
      `${layer}.attention.output`,
    );
    const widened = add("Gelu", [dense(state, `${layer}.intermediate.dense`)], { domain: FUSED });
    state = addAndNormalize(dense(widened, `${layer}.output.dense`), state, `${layer}.output`);
  }
  const overTokens = { name: "axes", type: AttributeType.INTS, ints: [1] };
  const mean = add("ReduceMean", [state], { attribute: [overTokens, integer("keepdims", 0)] });
  add("LpNormalization", [mean], { output: ["sentence_embedding"] });
  return nodes;
}

/** The exporter numbered the matrices, so a layer's is found through the node that multiplies by it. */
function matrixOf(source: onnx.IGraphProto, layerName: string): string {
  const prefix = `/${layerName.replaceAll(".", "/").replace("layer/", "layer.")}/`;
  const multiply = source.node!.find(
    ({ opType, name }) => opType === "MatMulInteger" && name!.startsWith(prefix),
  );
  return multiply!.input![1]!.replace(/_quantized$/, "");
}

function moveWeightsOut(
  tensors: onnx.ITensorProto[],
  location: string,
): { initializer: onnx.ITensorProto[]; weights: Buffer } {
  const chunks: Uint8Array[] = [];
  let offsetBytes = 0;
  const initializer = tensors.map((weight): onnx.ITensorProto => {
    const { name, dims, dataType, rawData } = weight;
    if (dims!.length < 2) return weight;
    const place = { location, offset: offsetBytes, length: rawData!.length };
    const padding = new Uint8Array(-rawData!.length & (WEIGHT_ALIGNMENT_BYTES - 1));
    chunks.push(rawData!, padding);
    offsetBytes += rawData!.length + padding.length;
    const externalData = Object.entries(place).map(([key, value]) => ({ key, value: String(value) }));
    return { name, dims, dataType, externalData, dataLocation: onnx.TensorProto.DataLocation.EXTERNAL };
  });
  return { initializer, weights: Buffer.concat(chunks) };
}

function integer(name: string, i: number): onnx.IAttributeProto {
  return { name, type: AttributeType.INT, i };
}

function tensor(name: string, elemType: number, dims: (number | string)[]): onnx.IValueInfoProto {
  const dim = dims.map((size) => (typeof size === "string" ? { dimParam: size } : { dimValue: size }));
  return { name, type: { tensorType: { elemType, shape: { dim } } } };
}
