/** Gathers the files that the binary carries, in the layout that `base/unpack.ts` reads. */
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { devDependencies } from "../../package.json";
import { PARTS_PREFIX } from "../base/unpack";
import { download, sha256 } from "./download";
import { cachedFolder, ROOT } from "./folders";
import { platformPackage } from "./packages";
import type { Target } from "./targets";

/** The source files that decide what the parts hold. */
const RECIPE = [
  "parts.ts",
  "model-files.ts",
  "model-graph.ts",
  "related-terms.ts",
  "../rank/stem.ts",
  "../rank/terms.ts",
  "../embed/model-id.ts",
  "../embed/tokenizer.ts",
];

export function gatherParts(target: Target): Promise<string> {
  const recipe = RECIPE.map((file) => readFileSync(join(import.meta.dir, file), "utf8"));
  const versions = [devDependencies["onnxruntime-node"], devDependencies["sqlite-vec"]];
  const id = sha256(JSON.stringify([target, recipe, versions])).slice(0, 12);
  return cachedFolder(`${PARTS_PREFIX}${id}`, async (folder) => {
    await copySqliteVec(target, join(folder, "sqlite-vec"));
    if (target.sqlite) await extractSqlite(target.sqlite, join(folder, "sqlite"));
    const { relatedTerms, writeModel } = await import("./model-files");
    cpSync(await relatedTerms(sha256(recipe.join()).slice(0, 12)), join(folder, "terms"), {
      recursive: true,
    });
    if (!target.onnxLibrary) return;
    // The package's other libraries serve graphics cards.
    const runtime = join(ROOT, "node_modules/onnxruntime-node/bin/napi-v6", target.os, target.cpu);
    for (const name of [target.onnxLibrary, "onnxruntime_binding.node"]) {
      cpSync(join(runtime, name), join(folder, "onnxruntime", name));
    }
    await writeModel(join(folder, "model"));
  });
}

async function copySqliteVec(target: Target, folder: string): Promise<void> {
  const source = await platformPackage(`sqlite-vec-${target.name}`, devDependencies["sqlite-vec"], target);
  const library = readdirSync(source).find((name) => name.startsWith("vec0."))!;
  cpSync(join(source, library), join(folder, library));
}

/** A conda package is a zip that holds its files as a tar compressed with Zstandard. */
async function extractSqlite(source: NonNullable<Target["sqlite"]>, folder: string): Promise<void> {
  const { unzipSync } = await import("fflate");
  const zip = readFileSync(await download(source.url, source.sha256));
  const [tar] = Object.values(unzipSync(zip, { filter: ({ name }) => name.startsWith("pkg-") }));
  const [library] = (
    await new Bun.Archive(Bun.zstdDecompressSync(tar!)).files("lib/libsqlite3.3.*.dylib")
  ).values();
  await Bun.write(join(folder, "libsqlite3.dylib"), library!);
}
