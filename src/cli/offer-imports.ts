import type { App } from "../ops/app";
import { explain } from "../ops/explain";
import { ImportInput, importPath } from "../ops/memories/import";
import { findPeerData } from "../ops/memories/peers";
import { summariseImport } from "../ops/memories/report";
import { confirm } from "./confirm";
import { print, tell } from "./output";
import { shortPath } from "./render-connections";

/** Another tool's data is imported only on the user's word, and its faults do not spoil an install. */
export async function offerImports(app: App, mayAsk: boolean): Promise<void> {
  for (const { tool, path } of findPeerData(app)) {
    const found = `Found ${tool}'s data in ${shortPath(path)}.`;
    if (!mayAsk || !(await confirm(`${found} Import it? It is only read.`, false))) {
      print(`${found} \`keepsake import PATH\` brings it in.`);
      continue;
    }
    try {
      print(summariseImport(await importPath(app, ImportInput.parse({ directory: path }))));
    } catch (error) {
      const known = explain(error);
      if (!known) throw error;
      tell(`${known.message}\n${known.remedy}`);
    }
  }
}
