import { join } from "node:path";

import { readTextIfPresent } from "../../base/files";
import type { Inspection, SettingsEdit, Setup } from "../agent";
import { MCP_SERVER_NAME, READ_ONLY_TOOLS } from "../claude-code/setup";
import { fieldsOf } from "../fields";
import { type ShellHook, shellHookEdits } from "../shell-hooks";

/** The client shows the name while a hook runs, and counts timeouts in milliseconds. */
const named = (timeout: number, name = "keepsake"): ShellHook["options"] => ({ name, timeout });

const HOOKS: ShellHook[] = [
  { event: "SessionStart", args: "hook gemini", options: named(10_000) },
  { event: "SessionStart", args: "hook gemini map", options: named(10_000, "keepsake map") },
  { event: "BeforeAgent", args: "hook gemini", options: named(5000) },
  {
    event: "AfterTool",
    matcher: "^(run_shell_command|read_file)$",
    args: "hook gemini",
    options: named(5000),
  },
  { event: "AfterAgent", args: "hook gemini", options: named(10_000) },
  { event: "SessionEnd", args: "hook gemini", options: named(5000) },
];

const POLICY = `# Lets the model use keepsake's tools that only read. \`keepsake uninstall\` removes this file.
[[rule]]
toolName = ${JSON.stringify(READ_ONLY_TOOLS.map((tool) => `mcp_${MCP_SERVER_NAME}_${tool}`))}
decision = "allow"
priority = 10
`;

function edits(configFolder: string, binary: string): SettingsEdit[] {
  const file = join(configFolder, "settings.json");
  return [
    ...shellHookEdits(file, binary, HOOKS),
    {
      file,
      purpose: "the MCP server",
      kind: "json-value",
      at: ["mcpServers", MCP_SERVER_NAME],
      value: { command: binary, args: ["mcp"] },
    },
    {
      file: join(configFolder, "policies", "keepsake.toml"),
      purpose: "permission for the tools that only read",
      kind: "file",
      content: POLICY,
    },
  ];
}

function inspect(configFolder: string): Inspection {
  const file = join(configFolder, "settings.json");
  const settings = fieldsOf(Bun.JSONC.parse(readTextIfPresent(file)?.trim() || "{}"));
  const { enabled, disabled } = fieldsOf(settings.hooksConfig);
  const isOff = enabled === false || (Array.isArray(disabled) && disabled.includes("keepsake"));
  const finding = `hooksConfig in ${file} turns keepsake's hooks off.`;
  return isOff ? { obstacle: { finding, remedy: "Remove that setting." } } : {};
}

export const setup: Setup = { edits, inspect, userSteps: [] };
