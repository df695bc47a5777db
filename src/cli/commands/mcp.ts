import { defineCommand } from "citty";

export default defineCommand({
  meta: { description: "Serve memories and search to an agent, over MCP on standard input" },
  run: async () => (await import("../../mcp/serve")).serve(),
});
