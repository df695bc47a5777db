/** Knows our hook entries by sight, so that they are found again after the binary has moved. */

export interface HookCommand {
  command: string;
  /** With these the agent starts no shell. */
  args?: string[];
}

const BINARY_PATH = /(?:^|[\\/])keepsake(?:\.exe)?$/;
const SHELL_LINE =
  /^(?:& )?(?:'.*keepsake(?:\.exe)?'|".*keepsake(?:\.exe)?"|\S*keepsake(?:\.exe)?) hook [\w-]+(?: map)?$/;

export function isOurHook(value: unknown): value is HookCommand {
  const { command, args } = (value ?? {}) as { command?: unknown; args?: unknown };
  if (typeof command !== "string") return false;
  return Array.isArray(args) ? BINARY_PATH.test(command) && args[0] === "hook" : SHELL_LINE.test(command);
}

export function ourHooksIn(value: unknown): HookCommand[] {
  if (isOurHook(value)) return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(ourHooksIn) : [];
}
