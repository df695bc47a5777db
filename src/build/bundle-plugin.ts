/** Lets transformers.js and onnxruntime-node, which expect a `node_modules` folder, run inside the binary. */
import { join } from "node:path";

import type { BunPlugin } from "bun";

import { ROOT } from "./folders";

const TRANSFORMERS_SOURCE = join(ROOT, "node_modules/@huggingface/transformers/src");

export const onnxPlugin: BunPlugin = {
  name: "onnx",
  setup(build) {
    // The library's own entry sets up hundreds of architectures and image code, at every cold search.
    build.onResolve({ filter: /^@huggingface\/transformers$/ }, () => ({
      path: join(TRANSFORMERS_SOURCE, "transformers.js"),
    }));
    build.onLoad({ filter: /transformers[\\/]src[\\/]transformers\.js$/ }, () => ({
      contents: `
        export { env } from "./env.js";
        export { PreTrainedModel } from "./models/modeling_utils.js";
        export { Tensor } from "./utils/tensor.js";`,
    }));

    build.onResolve({ filter: /^onnxruntime-web\// }, ({ path }) => ({ path, namespace: "unused" }));
    build.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "export {};" }));

    build.onLoad({ filter: /backends[\\/]onnx-node\.js$/ }, () => ({
      contents: 'export default require("onnxruntime-node");',
    }));
    build.onLoad({ filter: /onnxruntime-node[\\/]dist[\\/]binding\.js$/ }, async ({ path }) => {
      const source = await Bun.file(path).text();
      const contents = source.replace(
        /require\(`.*onnxruntime_binding\.node`\)/,
        "require(globalThis.onnxAddonPath)",
      );
      if (contents === source) throw new Error(`${path} no longer loads its addon in the way that we patch.`);
      return { contents };
    });
  },
};
