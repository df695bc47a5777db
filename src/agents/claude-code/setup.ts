import { join, resolve } from "node:path";

import { readTextIfPresent } from "../../base/files";
import { homeFolder } from "../../base/paths";
import type { Inspection, SettingsEdit, Setup } from "../agent";
import { fieldsOf } from "../fields";
import { slashCommands } from "./slash-commands";

export const MCP_SERVER_NAME = "keepsake";
export const READ_ONLY_TOOLS = ["recall", "search", "show", "list-tags"];

export interface HookGroup {
  matcher?: string;
  hooks: { type: "command"; command: string; args: string[]; timeout: number }[];
}

/** Brief and map are separate entries, because each entry has a cap of its own. */
const HOOKS: { event: string; matcher?: string; part?: string; timeoutS: number }[] = [
  { event: "SessionStart", timeoutS: 10 },
  { event: "SessionStart", part: "map", timeoutS: 10 },
  { event: "UserPromptSubmit", timeoutS: 5 },
  { event: "PostToolUse", matcher: "Read", timeoutS: 5 },
  { event: "PostToolUseFailure", matcher: "Bash", timeoutS: 5 },
  { event: "Stop", timeoutS: 10 },
  { event: "StopFailure", timeoutS: 10 },
  { event: "Interrupt", timeoutS: 5 },
  { event: "SessionEnd", timeoutS: 5 },
];

/** The `hooks` object of a settings file or a plugin. With `args` the client starts no shell. */
export function hookGroups(command: string): Record<string, HookGroup[]> {
  const groups: Record<string, HookGroup[]> = {};
  for (const { event, matcher, part, timeoutS } of HOOKS) {
    const args = ["hook", "claude-code", ...(part ? [part] : [])];
    (groups[event] ??= []).push({
      ...(matcher && { matcher }),
      hooks: [{ type: "command", command, args, timeout: timeoutS }],
    });
  }
  return groups;
}

export function mcpServer(command: string): { type: "stdio"; command: string; args: string[] } {
  return { type: "stdio", command, args: ["mcp"] };
}

/** The client keeps this file beside its default folder, but inside one that the environment names. */
function stateFile(configFolder: string): string {
  const named = process.env.CLAUDE_CONFIG_DIR;
  const isDefault =
    configFolder === join(homeFolder(), ".claude") && !(named && resolve(named) === configFolder);
  return join(isDefault ? homeFolder() : configFolder, ".claude.json");
}

function edits(configFolder: string, binary: string): SettingsEdit[] {
  const file = join(configFolder, "settings.json");
  const toolPrefix = `mcp__${MCP_SERVER_NAME}__`;
  return [
    ...Object.entries(hookGroups(binary)).flatMap(([event, groups]) =>
      groups.map((value): SettingsEdit => ({
        file,
        purpose: "hooks",
        kind: "json-item",
        at: ["hooks", event],
        value,
      })),
    ),
    ...READ_ONLY_TOOLS.map((tool): SettingsEdit => ({
      file,
      purpose: "permission for the tools that only read",
      kind: "json-item",
      at: ["permissions", "allow"],
      value: toolPrefix + tool,
    })),
    {
      file: stateFile(configFolder),
      purpose: "the MCP server",
      kind: "json-value",
      at: ["mcpServers", MCP_SERVER_NAME],
      value: mcpServer(binary),
    },
    ...slashCommands(binary, toolPrefix).map(({ name, content }): SettingsEdit => ({
      file: join(configFolder, "commands", "keepsake", `${name}.md`),
      purpose: `/keepsake:${name}`,
      kind: "file",
      content,
    })),
  ];
}

function inspect(configFolder: string): Inspection {
  const file = join(configFolder, "settings.json");
  const settings = fieldsOf(Bun.JSONC.parse(readTextIfPresent(file)?.trim() || "{}"));
  const byPlugin = Object.entries(fieldsOf(settings.enabledPlugins)).some(
    ([name, isEnabled]) => name.startsWith("keepsake@") && isEnabled === true,
  );
  if (settings.disableAllHooks !== true) return { byPlugin };
  const finding = `${file} sets disableAllHooks, so no hook runs.`;
  return { byPlugin, obstacle: { finding, remedy: "Remove that setting." } };
}

export const setup: Setup = { edits, inspect, userSteps: [] };
