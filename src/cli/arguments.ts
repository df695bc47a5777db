/** citty lets unknown flags and stray words pass and keeps one value a flag, so they are checked here first. */
import type { ArgDef, ArgsDef, CommandDef } from "citty";

import { UserError } from "../base/errors";
import { nearestName } from "../base/nearest";

/** The `valueHint` of a last positional argument that takes all the remaining words. */
export const MANY = "...";

export interface CheckedArguments {
  wantsHelp: boolean;
  /** Flags as `--name=value`, then `--`, then the words. */
  rawArgs: string[];
}

export function checkArguments(
  title: string,
  command: CommandDef,
  argv: readonly string[],
): CheckedArguments {
  const definitions = Object.entries((command.args ?? {}) as ArgsDef);
  const known = flagSpellings(definitions);
  const flags: string[] = [];
  const words: string[] = [];
  const misuse = (message: string): UserError =>
    new UserError(message, { remedy: `See \`${title} --help\`.` });
  for (let at = 0; at < argv.length; at++) {
    const argument = argv[at]!;
    if (argument === "--") {
      words.push(...argv.slice(at + 1));
      break;
    }
    if (argument === "--help" || argument === "-h") return { wantsHelp: true, rawArgs: [] };
    // Text such as "- first item" or "-5 degrees" is a word.
    const [, spelling, inline] =
      /^(--[a-z][\w-]*(?==|$)|-[a-z](?!\S*\s))(?:=?(.+)|=)?$/is.exec(argument) ?? [];
    if (!spelling) {
      words.push(argument);
      continue;
    }
    const flag = known.get(spelling);
    if (!flag) throw unknownName("flag", spelling.length > 2 ? spelling : argument, [...known.keys()], title);
    const value = flag.takesValue && !argument.endsWith("=") ? (inline ?? argv[++at]) : inline;
    if (flag.takesValue && value === undefined) throw misuse(`${spelling} needs a value.`);
    if (!flag.takesValue && value !== undefined) throw misuse(`${spelling} takes no value.`);
    flags.push(value === undefined ? flag.canonical : `${flag.canonical}=${value}`);
  }

  const positionals = definitions.filter(([, definition]) => definition.type === "positional");
  const missing = positionals
    .slice(words.length)
    .find(([, { required, default: fallback }]) => required !== false && fallback === undefined);
  if (missing) throw misuse(`\`${title}\` needs ${missing[0].toUpperCase()}.`);
  if (words.length > positionals.length && positionals.at(-1)?.[1].valueHint !== MANY) {
    const hint = positionals.length > 0 ? " Put quotes around text that has spaces." : "";
    throw misuse(`\`${title}\` was given ${words.length - positionals.length} word(s) too many.${hint}`);
  }
  return { wantsHelp: false, rawArgs: [...flags, "--", ...words] };
}

/** Every value of a flag that may be repeated, such as `--tag a --tag b`. */
export function valuesOf(rawArgs: readonly string[], name: string): string[] {
  const prefix = `--${name}=`;
  return rawArgs
    .slice(0, rawArgs.indexOf("--"))
    .filter((flag) => flag.startsWith(prefix))
    .map((flag) => flag.slice(prefix.length));
}

export function unknownName(what: string, typed: string, known: readonly string[], title: string): UserError {
  const nearest = nearestName(typed, known);
  return new UserError(`\`${title}\` has no ${what} ${JSON.stringify(typed.slice(0, 64))}.`, {
    remedy: nearest ? `Did you mean \`${nearest}\`?` : `See \`${title} --help\`.`,
  });
}

interface Flag {
  canonical: string;
  takesValue: boolean;
}

function flagSpellings(definitions: readonly [string, ArgDef][]): Map<string, Flag> {
  const spellings = new Map<string, Flag>();
  for (const [name, definition] of definitions) {
    if (definition.type === "positional") continue;
    const takesValue = definition.type !== "boolean";
    const aliases = "alias" in definition ? [definition.alias ?? []].flat() : [];
    for (const spelling of [name, ...aliases]) {
      spellings.set(spelling.length === 1 ? `-${spelling}` : `--${spelling}`, {
        canonical: `--${name}`,
        takesValue,
      });
    }
    if (definition.default === true) spellings.set(`--no-${name}`, { canonical: `--no-${name}`, takesValue });
  }
  return spellings;
}
