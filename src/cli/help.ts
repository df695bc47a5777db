import { type CommandDef, type CommandMeta, renderUsage } from "citty";

import { VERSION } from "../base/version";
import { bold, renderColumns, useColour } from "./output";

const GROUPS: Record<string, string[]> = {
  "Set up": ["install", "uninstall", "demo", "status", "doctor", "sync", "mcp", "completions"],
  "Look back": ["search", "show", "sessions", "brief", "save", "log", "map", "notes", "why", "www"],
  Memories: [
    "memorize",
    "recall",
    "memories",
    "edit",
    "history",
    "undo",
    "rate",
    "pin",
    "unpin",
    "suggestions",
  ],
  "Organise memories": [
    "link",
    "unlink",
    "links",
    "merge",
    "automerge",
    "archive",
    "add-mnemonic",
    "remove-mnemonic",
    "list-tags",
    "rename-tag",
  ],
  "Share and back up": ["export", "import", "team"],
  Privacy: ["pause", "unpause", "forget", "projects"],
};

export function renderOverview(commands: readonly (readonly [string, CommandDef])[]): string {
  const meta = new Map(commands.map(([name, command]) => [name, command.meta as CommandMeta]));
  const grouped = Object.values(GROUPS).flat();
  const others = [...meta.keys()].filter((name) => !grouped.includes(name));
  const width = Math.max(...commands.map(([name]) => name.length));
  const sections = Object.entries({ ...GROUPS, More: others }).flatMap(([heading, names]) => {
    const shown = names.filter((name) => meta.has(name) && !meta.get(name)!.hidden);
    const rows = shown.map((name) => [`  ${name.padEnd(width)}`, meta.get(name)!.description ?? ""]);
    return rows.length > 0 ? `${bold(heading)}\n${renderColumns(rows)}` : [];
  });
  const opening = `keepsake ${VERSION}: a local memory for coding agents`;
  return [opening, ...sections, "Run `keepsake COMMAND --help` for a command's flags."].join("\n\n");
}

export async function renderHelp(title: string, command: CommandDef): Promise<string> {
  const usage = await renderUsage({ ...command, meta: { ...(command.meta as CommandMeta), name: title } });
  return (useColour ? usage : Bun.stripANSI(usage)).replace(/ +$/gm, "").trimEnd();
}
