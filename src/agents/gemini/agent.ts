import { homedir } from "node:os";
import { resolve } from "node:path";

import type { Agent } from "../agent";

const gemini: Agent = {
  name: "gemini",
  label: "Gemini CLI",
  configFolder: () => resolve(process.env.GEMINI_CLI_HOME || homedir(), ".gemini"),
  transcripts: async () => (await import("./transcripts")).transcripts,
  hooks: async () => (await import("./hooks")).hooks,
  setup: async () => (await import("./setup")).setup,
};

export default gemini;
