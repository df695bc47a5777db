/** Turns what a caller typed into text that can be stored. */
import { UserError } from "../../base/errors";
import { LIMITS } from "../../base/limits";
import { distinctNames, type MemoryText, nameKey } from "../../base/memory";
import { type Redact, type Redacted, reshape } from "../../base/redacted";
import { counted } from "../../base/wording";

export interface TypedText {
  title: string;
  content: string;
  aliases: readonly string[];
  tags: readonly string[];
}

/** Refuses a text without a title, or past a limit. */
export function prepareText(redact: Redact, typed: TypedText): MemoryText {
  const names = [typed.title, ...typed.aliases, ...typed.tags];
  requireWithin(typed.content.length, LIMITS.memoryChars, "A memory", "character");
  requireWithin(names.length - 1, LIMITS.namesOfMemory, "A memory", "tag or alias", "tags and aliases");
  for (const name of names)
    requireWithin(name.length, LIMITS.titleChars, "A title, alias or tag", "character");
  const text = cleanText(redact, typed);
  if (text.title) return text;
  throw new UserError("A memory needs a title.", {
    remedy: "Give it a few words that you would search for.",
  });
}

export function cleanText(redact: Redact, typed: TypedText): MemoryText {
  const cleanNames = (names: readonly string[]): Redacted[] =>
    distinctNames(names.map((name) => clean(redact, name, tidyName)).filter(Boolean));
  const title = clean(redact, typed.title, tidyName);
  return {
    title,
    content: clean(redact, typed.content, tidyContent),
    aliases: cleanNames(typed.aliases).filter((alias) => nameKey(alias) !== nameKey(title)),
    tags: cleanNames(typed.tags),
  };
}

/** Numbers the title, and drops each alias, that `isTaken` says another memory has. */
export function withFreeNames<Text extends MemoryText>(text: Text, isTaken: (name: string) => boolean): Text {
  let { title } = text;
  for (let number = 2; isTaken(title); number++) {
    const suffix = ` (${number})`;
    title = reshape(text.title, (taken) => taken.slice(0, LIMITS.titleChars - suffix.length) + suffix);
  }
  const aliases = text.aliases.filter((alias) => !isTaken(alias) && nameKey(alias) !== nameKey(title));
  return { ...text, title, aliases };
}

/** Tidied again after redaction, which leaves white space where private text stood. */
function clean(redact: Redact, typed: string, tidy: (text: string) => string): Redacted {
  return reshape(redact(tidy(typed.toWellFormed())), tidy);
}

function tidyName(name: string): string {
  return name.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** The first line keeps its indentation, which may make it code. */
function tidyContent(content: string): string {
  const text = content.replaceAll("\0", "").replace(/\r\n?/g, "\n").trimEnd();
  return text.slice(text.lastIndexOf("\n", text.length - text.trimStart().length) + 1);
}

function requireWithin(count: number, limit: number, subject: string, unit: string, units?: string): void {
  if (count <= limit) return;
  throw new UserError(`${subject} can have at most ${counted(limit, unit, units)}.`, {
    remedy: "Shorten it, or split it into several memories.",
  });
}
