import { join, resolve } from "node:path";

import { homeFolder } from "../../base/paths";
import type { Agent } from "../agent";

const codex: Agent = {
  name: "codex",
  label: "Codex",
  configFolder: () => resolve(process.env.CODEX_HOME || join(homeFolder(), ".codex")),
  transcripts: async () => (await import("./transcripts")).transcripts,
  hooks: async () => (await import("./hooks")).hooks,
  setup: async () => (await import("./setup")).setup,
};

export default codex;
