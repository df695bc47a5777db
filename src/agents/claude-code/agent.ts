import { join, resolve } from "node:path";

import { homeFolder } from "../../base/paths";
import type { Agent } from "../agent";

const claudeCode: Agent = {
  name: "claude-code",
  label: "Claude Code",
  configFolder: () => resolve(process.env.CLAUDE_CONFIG_DIR || join(homeFolder(), ".claude")),
  transcripts: async () => (await import("./transcripts")).transcripts,
  hooks: async () => (await import("./hooks")).hooks,
  setup: async () => (await import("./setup")).setup,
  autoNotes: async () => (await import("./auto-notes")).autoNotes,
};

export default claudeCode;
