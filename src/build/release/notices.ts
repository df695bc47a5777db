/** The licences of everything that a binary holds. */
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

import { devDependencies } from "../../../package.json";
import { MODEL_NAME } from "../../embed/model-id";
import { ROOT } from "../folders";

const MODULES = join(ROOT, "node_modules");
const RULE = "=".repeat(80);

/** `inputs` are the files that were bundled. */
export function renderNotices(inputs: readonly string[]): string {
  const folders = inputs.flatMap(
    (file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file.replaceAll("\\", "/"))?.[0] ?? [],
  );
  const packages = [...new Set(folders)].sort().map((folder) => packageNotice(resolve(folder)));
  return [...nativeNotices(), ...packages]
    .map(([title, text]) => `${RULE}\n${title}\n${RULE}\n\n${text.trim()}\n`)
    .join("\n");
}

type Notice = [title: string, text: string];

/** These come without a licence file of their own. */
function nativeNotices(): Notice[] {
  const onnxVersion = devDependencies["onnxruntime-node"];
  return [
    [`Bun ${Bun.version}`, readFileSync(join(MODULES, "bun-types/docs/project/license.mdx"), "utf8")],
    [
      `ONNX Runtime ${onnxVersion} (MIT)`,
      `${mitLicence("Microsoft Corporation")}\nThe notices of what it holds in turn:\n` +
        `https://github.com/microsoft/onnxruntime/blob/v${onnxVersion}/ThirdPartyNotices.txt`,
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
