import { join } from "node:path";

import { readTextIfPresent } from "../../base/files";
import type { Inspection, SettingsEdit, Setup } from "../agent";
import { fieldsOf } from "../fields";
import { type ShellHook, shellHookEdits } from "../shell-hooks";
import { trustInHooks } from "./trust";

/** Codex trusts a hook by its exact definition. Any change here turns it off until the user trusts it again. */
const HOOKS: ShellHook[] = [
  { event: "SessionStart", args: "hook codex", options: { timeout: 10 } },
  { event: "SessionStart", args: "hook codex map", options: { timeout: 10 } },
  { event: "UserPromptSubmit", args: "hook codex", options: { timeout: 5 } },
  { event: "PostToolUse", matcher: "Bash", args: "hook codex", options: { timeout: 5 } },
  { event: "Stop", args: "hook codex", options: { timeout: 10 } },
  { event: "Interrupt", args: "hook codex", options: { timeout: 3 } },
  { event: "SessionEnd", args: "hook codex", options: { timeout: 3 } },
];

/** Codex passes a server only basic variables and those that are listed. */
const SERVER_VARIABLES = ["KEEPSAKE", "KEEPSAKE_HOME", "KEEPSAKE_DB"];

const TRUST = "Start `codex`, and trust keepsake's hooks when it asks.";

function edits(configFolder: string, binary: string): SettingsEdit[] {
  return [
    ...shellHookEdits(join(configFolder, "hooks.json"), binary, HOOKS),
    {
      file: join(configFolder, "config.toml"),
      purpose: "the MCP server",
      kind: "toml-table",
      at: ["mcp_servers", "keepsake"],
      value: { command: binary, args: ["mcp"], env_vars: SERVER_VARIABLES },
    },
  ];
}

function inspect(configFolder: string): Inspection {
  const file = join(configFolder, "config.toml");
  const config = fieldsOf(Bun.TOML.parse(readTextIfPresent(file) ?? ""));
  if (fieldsOf(config.features).hooks === false)
    return { obstacle: { finding: `${file} sets features.hooks to false.`, remedy: "Remove that setting." } };
  const hooksFile = Bun.JSONC.parse(readTextIfPresent(join(configFolder, "hooks.json"))?.trim() || "{}");
  const trust = trustInHooks(fieldsOf(hooksFile), config, (command) =>
    HOOKS.some(({ args }) => command.endsWith(` ${args}`) && command.includes("keepsake")),
  );
  if (trust.includes("untrusted"))
    return { obstacle: { finding: "Codex skips hooks that you have not trusted.", remedy: TRUST } };
  const finding = "A hook of keepsake's is turned off in Codex.";
  return trust.includes("disabled") ? { obstacle: { finding, remedy: "Turn it on with /hooks there." } } : {};
}

export const setup: Setup = { edits, inspect, userSteps: [`${TRUST} Until then it skips them silently.`] };
