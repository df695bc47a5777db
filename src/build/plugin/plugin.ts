/** Generates the Claude Code plugin from the data that `keepsake install` uses, so that the two cannot differ. */
import { rmSync } from "node:fs";
import { join } from "node:path";

import { description, license, name } from "../../../package.json";
import { hookGroups, MCP_SERVER_NAME, mcpServer, READ_ONLY_TOOLS } from "../../agents/claude-code/setup";
import { slashCommands } from "../../agents/claude-code/slash-commands";
import { writeAtomically } from "../../base/files";
import { VERSION } from "../../base/version";
import { ROOT } from "../folders";
import { type Release, renderInstaller } from "../release/release";

export const PLUGIN_FOLDER = join(ROOT, ".claude-plugin");

const LAUNCHER = "${CLAUDE_PLUGIN_ROOT}/bin/keepsake";
const TOOL_PREFIX = `mcp__plugin_${name}_${MCP_SERVER_NAME}__`;

/** The generated files, by their path in the folder. The scripts beside them are written by hand. */
export function pluginFiles(): Record<string, string> {
  const owner = { name: "The keepsake contributors" };
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  // The plugin's `bin` is on the PATH of the shell that runs a command's body.
  const commands = slashCommands("keepsake", TOOL_PREFIX);
  return {
    "marketplace.json": json({
      name,
      description,
      owner,
      plugins: [{ name, description, source: "./.claude-plugin/plugin" }],
    }),
    "plugin/.claude-plugin/plugin.json": json({
      name,
      version: VERSION,
      description,
      author: owner,
      license,
    }),
    "plugin/hooks/hooks.json": json({
      hooks: { ...hookGroups(LAUNCHER), PreToolUse: [allowReadOnlyTools()] },
    }),
    "plugin/.mcp.json": json({ mcpServers: { [MCP_SERVER_NAME]: mcpServer(LAUNCHER) } }),
    "plugin/version": `${VERSION}\n`,
    ...Object.fromEntries(commands.map((command) => [`plugin/commands/${command.name}.md`, command.content])),
  };
}

/** With a release, the plugin is also pinned to its checksums. */
export function writePlugin(folder: string, release?: Release): void {
  rmSync(join(folder, "plugin/commands"), { recursive: true, force: true });
  for (const [path, content] of Object.entries(pluginFiles())) writeAtomically(join(folder, path), content);
  if (release) writeAtomically(join(folder, "plugin/scripts/install.sh"), renderInstaller(release));
}

/** A plugin cannot grant a permission in its settings, but its hook can. */
function allowReadOnlyTools(): object {
  const reply = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" } };
  return {
    matcher: `^${TOOL_PREFIX}(${READ_ONLY_TOOLS.join("|")})$`,
    hooks: [{ type: "command", command: "echo", args: [JSON.stringify(reply)] }],
  };
}
