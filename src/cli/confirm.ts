import { UserError } from "../base/errors";
import { hasTerminal } from "./output";

/** Asks before something that cannot be undone. Without a terminal only `--yes` will do. */
export async function confirm(question: string, yes: boolean | undefined): Promise<boolean> {
  if (yes) return true;
  if (!hasTerminal()) {
    throw new UserError("Nothing was changed, because there is no terminal to ask on.", {
      remedy: "Add --yes to go ahead.",
    });
  }
  const prompts = await import("@clack/prompts");
  return (await prompts.confirm({ message: question, initialValue: false, output: process.stderr })) === true;
}
