/** Lets transformers.js and onnxruntime-node, which expect a `node_modules` folder, run inside the binary. */
import type { BunPlugin } from "bun";

export const onnxPlugin: BunPlugin = {
  name: "onnx",
  setup(build) {
    // The image library is native code that text never needs.
    build.onResolve({ filter: /^sharp$/ }, ({ path }) => ({ path, namespace: "unused" }));
    build.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "export default {};" }));

    build.onLoad({ filter: /transformers\.node\.mjs$/ }, ({ path }) =>
      patch(path, 'requireFromHere("onnxruntime-node")', 'require("onnxruntime-node")'),
    );
    build.onLoad({ filter: /onnxruntime-node[\\/]dist[\\/]binding\.js$/ }, ({ path }) =>
      patch(
        path,
        "require(`../bin/napi-v6/${process.platform}/${process.arch}/onnxruntime_binding.node`)",
        "require(globalThis.onnxAddonPath)",
      ),
    );
  },
};

async function patch(path: string, before: string, after: string): Promise<Bun.OnLoadResult> {
  const source = await Bun.file(path).text();
  if (!source.includes(before)) throw new Error(`${path} no longer contains ${before}`);
  return { contents: source.replace(before, after), loader: "js" };
}
