/** Tells the user's words and a command's output from what Gemini CLI puts around them. */
import type { Outcome } from "../../base/turn";
import { withoutHookContext } from "../hook-context-tags";

const ATTACHED_FILES = "--- Content from referenced files ---";
const CLIENT_MADE =
  /^(?:<session_context>|Here is (?:the|a summary of changes in the) user's editor context|(?:System: )?Please continue\.$|System: Potential loop|I ran the following shell command:|\[System\b)/;
const SHELL_FOOTER = /\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): [^\n]{0,200}$/;

export function typedPart(prompt: string): string {
  const text = withoutHookContext(prompt.split(ATTACHED_FILES, 1)[0]!);
  return CLIENT_MADE.test(text) ? "" : text;
}

/** Only `gemini -p` joins the start's context to the prompt. */
export function isScripted(prompt: string): boolean {
  return prompt.startsWith("<hook_context>") && typedPart(prompt) !== "";
}

/** The call's own status is a success even when the command failed. */
export function shellResult(result: string): { output: string; outcome?: Outcome } {
  let text = withoutHookContext(result).replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, "");
  // The command was cancelled, or sent to the background.
  if (!text.startsWith("Output: ")) return { output: "" };

  let outcome: Outcome = "ok";
  for (let line = footerOf(text); line; line = footerOf(text)) {
    if (/^\n(?:Exit Code: -?[1-9]|Signal: \w)/.test(line)) outcome = "failed";
    text = text.slice(0, -line.length);
  }
  return { output: text === "Output: (empty)" ? "" : text.slice("Output: ".length), outcome };
}

function footerOf(text: string): string | undefined {
  return SHELL_FOOTER.exec(text.slice(-256))?.[0];
}
