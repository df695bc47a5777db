import { homedir } from "node:os";
import { join, resolve } from "node:path";

import type { Agent } from "../agent";

const codex: Agent = {
  name: "codex",
  label: "Codex",
  configFolder: () => resolve(process.env.CODEX_HOME || join(homedir(), ".codex")),
  transcripts: async () => (await import("./transcripts")).transcripts,
  hooks: async () => (await import("./hooks")).hooks,
  setup: async () => (await import("./setup")).setup,
};

export default codex;
