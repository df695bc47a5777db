/** Shell completion scripts, made from the commands' own definitions. */
import type { ArgsDef, CommandDef, CommandMeta } from "citty";

export const SHELLS = ["bash", "zsh", "fish"] as const;
export type Shell = (typeof SHELLS)[number];

interface Word {
  text: string;
  description: string;
}

/** What may follow one command, such as `keepsake team`. */
interface Level {
  path: string[];
  words: Word[];
}

export function renderCompletions(shell: Shell, commands: Record<string, CommandDef>): string {
  // The deepest first, because a shell takes the first pattern that matches.
  const levels = levelsOf({ subCommands: commands }, []).sort((a, b) => b.path.length - a.path.length);
  return { bash, zsh, fish }[shell](levels);
}

function levelsOf(command: CommandDef, path: string[]): Level[] {
  const subCommands = Object.entries((command.subCommands ?? {}) as Record<string, CommandDef>).filter(
    ([, each]) => !(each.meta as CommandMeta | undefined)?.hidden,
  );
  const names = subCommands.map(([text, { meta }]) => ({
    text,
    description: (meta as CommandMeta | undefined)?.description ?? "",
  }));
  const words = [...names, ...flagsOf(command), { text: "--help", description: "Show help" }];
  return [{ path, words }, ...subCommands.flatMap(([name, each]) => levelsOf(each, [...path, name]))];
}

function flagsOf(command: CommandDef): Word[] {
  return Object.entries((command.args ?? {}) as ArgsDef).flatMap(([name, flag]) => {
    if (flag.type === "positional") return [];
    return flag.type === "boolean" && flag.default === true
      ? { text: `--no-${name}`, description: flag.negativeDescription ?? "" }
      : { text: `--${name}`, description: flag.description ?? "" };
  });
}

/** Matches the words before the cursor, each followed by a space. */
function pattern({ path }: Level): string {
  return path.length > 0 ? `'${path.join(" ")} '*` : "''";
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", `'"'"'`)}'`;
}

function bash(levels: readonly Level[]): string {
  const cases = levels.map(
    (level) => `    ${pattern(level)}) words=${quoted(level.words.map(({ text }) => text).join(" "))} ;;`,
  );
  return `_keepsake() {
  local word typed= words=
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do typed+="$word "; done
  case $typed in
${cases.join("\n")}
  esac
  COMPREPLY=($(compgen -W "$words" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _keepsake keepsake`;
}

function zsh(levels: readonly Level[]): string {
  const cases = levels.map((level) => {
    const choices = level.words.map(({ text, description }) => quoted(`${text}:${description}`));
    return `    ${pattern(level)}) choices=(${choices.join(" ")}) ;;`;
  });
  return `#compdef keepsake
_keepsake() {
  local word typed= choices=()
  for word in \${words[2,CURRENT-1]}; do typed+="$word "; done
  case $typed in
${cases.join("\n")}
  esac
  _describe keepsake choices || _files
}
if [[ $funcstack[1] == _keepsake ]]; then _keepsake; else compdef _keepsake keepsake; fi`;
}

function fish(levels: readonly Level[]): string {
  const cases = levels.map(({ path, words }) => {
    const choices = words.map(({ text, description }) => `${text} ${quoted(description)}`);
    const typed = ["keepsake", ...path].join(" ");
    return `    case '${typed} ${path.length > 0 ? "*" : ""}'\n      printf '%s\\t%s\\n' ${choices.join(" ")}`;
  });
  return `function __keepsake_words
  switch (string join ' ' -- keepsake (commandline -opc)[2..] '')
${cases.join("\n")}
  end
end
complete -c keepsake -f -a '(__keepsake_words)'
complete -c keepsake -F -n '__fish_seen_subcommand_from import export'`;
}
