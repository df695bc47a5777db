import { join, resolve } from "node:path";

import { homeFolder } from "../../base/paths";
import type { Agent } from "../agent";

const opencode: Agent = {
  name: "opencode",
  label: "OpenCode",
  configFolder: () => resolve(process.env.XDG_CONFIG_HOME || join(homeFolder(), ".config"), "opencode"),
  transcripts: async () => (await import("./transcripts")).transcripts,
  hooks: async () => (await import("./hooks")).hooks,
  setup: async () => (await import("./setup")).setup,
};

export default opencode;
