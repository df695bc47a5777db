/** Generates the Claude Code plugin from the data that `keepsake install` uses, so that the two cannot differ. */
import { existsSync, readFileSync, rmSync } from "node:fs";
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
const INSTALLER = "plugin/scripts/install.sh";
const TOOL_PREFIX = `mcp__plugin_${name}_${MCP_SERVER_NAME}__`;

/** The generated files, by their path in the folder. The scripts beside them are written by hand. */
export function pluginFiles(version: string): Record<string, string> {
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
      version,
      description,
      author: owner,
      license,
    }),
    "plugin/hooks/hooks.json": json({
      hooks: { ...hookGroups(LAUNCHER), PreToolUse: [allowReadOnlyTools()] },
    }),
    "plugin/.mcp.json": json({ mcpServers: { [MCP_SERVER_NAME]: mcpServer(LAUNCHER) } }),
    "plugin/version": `${version}\n`,
    ...Object.fromEntries(commands.map((command) => [`plugin/commands/${command.name}.md`, command.content])),
  };
}

/** With a release, the plugin is also pinned to its checksums. */
export function writePlugin(folder: string, release?: Release): void {
  rmSync(join(folder, "plugin/commands"), { recursive: true, force: true });
  const files = pluginFiles(release ? VERSION : pluginVersion(folder));
  if (release) files[INSTALLER] = renderInstaller(release);
  for (const [path, content] of Object.entries(files)) writeAtomically(join(folder, path), content);
}

/** It changes only together with the pin, or whoever updated in between would keep the old binary for good. */
export function pluginVersion(folder: string): string {
  const isPinned = existsSync(join(folder, INSTALLER));
  return isPinned ? readFileSync(join(folder, "plugin/version"), "utf8").trim() : VERSION;
}

/** A plugin cannot grant a permission in its settings, but its hook can. */
function allowReadOnlyTools(): object {
  const reply = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" } };
  return {
    matcher: `^${TOOL_PREFIX}(${READ_ONLY_TOOLS.join("|")})$`,
    hooks: [{ type: "command", command: "echo", args: [JSON.stringify(reply)] }],
  };
}
