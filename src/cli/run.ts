import { fstatSync } from "node:fs";

import { type CommandDef, runCommand } from "citty";

import { VERSION } from "../base/version";
import { explain } from "../ops/explain";
import { checkArguments, unknownName } from "./arguments";
import { print, tell } from "./output";

const modules = import.meta.glob<{ default: CommandDef }>("./commands/*.ts");

export function commandNames(): string[] {
  return Object.keys(modules).map((path) => path.slice("./commands/".length, -".ts".length));
}

export async function loadCommand(name: string): Promise<CommandDef> {
  const load = modules[`./commands/${name}.ts`];
  if (!load) throw unknownName("command", name, commandNames(), "keepsake");
  return (await load()).default;
}

export async function runCli(argv: string[]): Promise<void> {
  // Compiling a schema costs more than checking one input saves. zod reads this as it loads.
  Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
  try {
    await dispatch(argv.length === 0 && isPiped() ? ["mcp"] : argv);
  } catch (error) {
    const known = explain(error);
    tell(known ? `${known.message}\n${known.remedy}` : String((error as Error).stack ?? error));
    // Never 2, which an agent reads as "block".
    process.exitCode = 1;
  }
}

async function dispatch([name = "help", ...rest]: string[]): Promise<void> {
  if (["--version", "-V", "-v"].includes(name)) return print(VERSION);
  if (["help", "--help", "-h"].includes(name)) {
    if (rest.length > 0) return dispatch([...rest, "--help"]);
    const commands = await Promise.all(
      commandNames().map(async (each) => [each, await loadCommand(each)] as const),
    );
    return print((await import("./help")).renderOverview(commands));
  }

  const command = await loadCommand(name);
  const subCommands = (command.subCommands ?? {}) as Record<string, CommandDef>;
  const [word = ""] = rest;
  if (Object.hasOwn(subCommands, word))
    return run(`keepsake ${name} ${word}`, subCommands[word]!, rest.slice(1));
  if (command.subCommands && word && !word.startsWith("-")) {
    throw unknownName("command", word, Object.keys(subCommands), `keepsake ${name}`);
  }
  return run(`keepsake ${name}`, command, command.run ? rest : ["--help"]);
}

async function run(title: string, command: CommandDef, argv: string[]): Promise<void> {
  const checked = checkArguments(title, command, argv);
  if (checked.wantsHelp) return print(await (await import("./help")).renderHelp(title, command));
  // Until here the compiler was held back, because code that only loads runs once.
  Bun.unsafe.setJITPolicy(1);
  await runCommand({ ...command, subCommands: undefined }, { rawArgs: checked.rawArgs });
}

/** MCP settings written for trivia start the program with no arguments. */
function isPiped(): boolean {
  const input = fstatSync(0);
  return input.isFIFO() || input.isSocket();
}
