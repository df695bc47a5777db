/** The licences of everything that a binary holds. */
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

import { unzipSync } from "fflate";

import { devDependencies } from "../../../package.json";
import { MODEL_NAME } from "../../embed/model-id";
import { download } from "../download";
import { ROOT } from "../folders";
import { platformPackage } from "../packages";
import type { Target } from "../targets";

export const NOTICES_FILE = "THIRD-PARTY-NOTICES.txt";

const MODULES = join(ROOT, "node_modules");
const RULE = "=".repeat(80);
const ONNX_VERSION = devDependencies["onnxruntime-node"];

/** The ONNX runtime's npm package lacks the notices of the libraries inside it. Its Python package has them. */
const ONNX_WHEEL = {
  url: `https://files.pythonhosted.org/packages/a6/13/0f1699f6de549c9324bc9112a2a85b14c517904cd11b562a654643b755a1/onnxruntime-${ONNX_VERSION}-cp312-cp312-win_amd64.whl`,
  sha256: "f3501472571f1b1eee50e017851e7929f5ea37312d2d8c2494a19e8fc58b4a38",
};

/** How a package's own bundler marks the code that it took from another. */
const INLINED = /^\/\/#region .*\.pnpm\/.[^@]*@([\d.]+)[^/]*\/node_modules\/((?:@[^/]+\/)?[^/]+)/gm;

/** `inputs` are the files that were bundled. */
export async function renderNotices(inputs: readonly string[], target: Target): Promise<string> {
  const folders = new Set<string>();
  for (const file of inputs) {
    const folder = /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file.replaceAll("\\", "/"))?.[0];
    if (!folder) continue;
    folders.add(resolve(folder));
    for (const [, version, name] of readFileSync(file, "utf8").matchAll(INLINED))
      folders.add(await platformPackage(name!, version!, target));
  }
  return [...(await nativeNotices()), ...[...folders].map(packageNotice).sort()]
    .map(([title, text]) => `${RULE}\n${title}\n${RULE}\n\n${text.trim()}\n`)
    .join("\n");
}

type Notice = [title: string, text: string];

/** These come without a licence file of their own. */
async function nativeNotices(): Promise<Notice[]> {
  const inBun = readFileSync(join(MODULES, "bun-types/docs/project/license.mdx"), "utf8");
  const wheel = readFileSync(await download(ONNX_WHEEL.url, ONNX_WHEEL.sha256));
  const [inOnnx] = Object.values(
    unzipSync(wheel, { filter: ({ name }) => name.endsWith("/ThirdPartyNotices.txt") }),
  );
  return [
    [`Bun ${Bun.version} (MIT)`, `${mitLicence("Oven")}\n${inBun}`],
    [
      `ONNX Runtime ${ONNX_VERSION} (MIT)`,
      `${mitLicence("Microsoft Corporation")}\n${new TextDecoder().decode(inOnnx!)}`,
    ],
    [`sqlite-vec ${devDependencies["sqlite-vec"]} (MIT)`, mitLicence("2024 Alex Garcia")],
    ["SQLite", "SQLite is in the public domain."],
    [
      `sentence-transformers/all-MiniLM-L6-v2, as ${MODEL_NAME} (Apache-2.0)`,
      "Changed: the graph is rewritten with fused operators, and the vocabulary is sorted.\n\n" +
        licenceFileIn(join(MODULES, "@huggingface/transformers")),
    ],
  ];
}

function packageNotice(folder: string): Notice {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return [
    `${name} ${version} (${license})`,
    licenceFileIn(folder) ?? `Released under the ${license} licence.`,
  ];
}

function licenceFileIn(folder: string): string | undefined {
  const name = readdirSync(folder)
    .sort()
    .find((each) => /^licen[cs]e/i.test(each));
  return name && readFileSync(join(folder, name), "utf8");
}

function mitLicence(holder: string): string {
  return licenceFileIn(ROOT)!.replace(/^Copyright .*/m, `Copyright (c) ${holder}`);
}
