/** Hook entries for agents that hand a hook's command to a shell. */
import type { SettingsEdit } from "./agent";

export interface ShellHook {
  event: string;
  matcher?: string;
  /** The words after the binary. */
  args: string;
  /** The handler's other keys, such as its timeout. */
  options: Record<string, unknown>;
}

/** `program` as the first word of a line for a POSIX shell, or for PowerShell on Windows. */
export function quoteProgram(program: string, platform: string = process.platform): string {
  if (platform === "win32")
    return /^[\w.:\\/-]+$/.test(program) ? program : `& '${program.replace(/['‘’‚‛]/g, "$&$&")}'`;
  if (/^[\w./-]+$/.test(program)) return program;
  // Closing the quotes after a `$` keeps an agent that expands variables in its settings from seeing one.
  return `'${program.replaceAll("'", `'\\''`).replaceAll("$", () => "$''")}'`;
}

export function shellHookEdits(file: string, binary: string, hooks: readonly ShellHook[]): SettingsEdit[] {
  return hooks.map(({ event, matcher, args, options }) => ({
    file,
    purpose: "hooks",
    kind: "json-item",
    at: ["hooks", event],
    value: {
      ...(matcher && { matcher }),
      hooks: [{ type: "command", command: `${quoteProgram(binary)} ${args}`, ...options }],
    },
  }));
}
