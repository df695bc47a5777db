import { defineCommand } from "citty";

import { unknownName } from "../arguments";
import { renderCompletions, SHELLS } from "../completions";
import { print } from "../output";
import { commandNames, loadCommand } from "../run";

export default defineCommand({
  meta: { description: "Print the completion script for a shell" },
  args: { shell: { type: "positional", description: "bash, zsh or fish" } },
  async run({ args }) {
    const shell = SHELLS.find((each) => each === args.shell);
    if (!shell) throw unknownName("shell", args.shell!, SHELLS, "keepsake completions");
    const commands = await Promise.all(commandNames().map(async (name) => [name, await loadCommand(name)]));
    print(renderCompletions(shell, Object.fromEntries(commands)));
  },
});
