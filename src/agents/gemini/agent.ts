import { resolve } from "node:path";

import { homeFolder } from "../../base/paths";
import type { Agent } from "../agent";

const gemini: Agent = {
  name: "gemini",
  label: "Gemini CLI",
  configFolder: () => resolve(process.env.GEMINI_CLI_HOME || homeFolder(), ".gemini"),
  transcripts: async () => (await import("./transcripts")).transcripts,
  hooks: async () => (await import("./hooks")).hooks,
  setup: async () => (await import("./setup")).setup,
};

export default gemini;
