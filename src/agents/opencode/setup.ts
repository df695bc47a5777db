import { join } from "node:path";

import { readTextIfPresent } from "../../base/files";
import type { SettingsEdit, Setup } from "../agent";
// @ts-expect-error The attribute makes this the file's text, which the type checker does not know.
import pluginSource from "./plugin.ts" with { type: "text" };

/**
 * Once it has any plugin, OpenCode waits at each start until npm has installed a package into its config
 * folder. Offline, nearly all of that wait is npm's retries.
 */
const NPM_SETTINGS = `# Keeps OpenCode from waiting for npm when offline. \`keepsake uninstall\` removes this file.
fetch-retries=0
fetch-timeout=10000
`;

function plugin(binary: string): string {
  return [
    "// Connects OpenCode to keepsake. `keepsake install` writes this file, and `keepsake uninstall` removes it.",
    `const BINARY = ${JSON.stringify(binary)};`,
    new Bun.Transpiler({ loader: "ts" }).transformSync(pluginSource as string),
  ].join("\n");
}

function edits(configFolder: string, binary: string): SettingsEdit[] {
  const pluginFile = join(configFolder, "plugins", "keepsake.js");
  const npmFile = join(configFolder, ".npmrc");
  const all: SettingsEdit[] = [
    { file: pluginFile, purpose: "hooks and the MCP server", kind: "file", content: plugin(binary) },
    { file: npmFile, purpose: "a quick start when offline", kind: "file", content: NPM_SETTINGS },
  ];
  const userHasNpmSettings = (readTextIfPresent(npmFile) ?? NPM_SETTINGS) !== NPM_SETTINGS;
  return userHasNpmSettings ? all.slice(0, 1) : all;
}

export const setup: Setup = { edits, userSteps: [] };
