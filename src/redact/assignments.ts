/** Values given to a name that means a secret: in shell, flags, URLs, headers, code, YAML and JSON, escaped or not. */
import { suspect, type Suspicion } from "./names";
import { endOfMatch, type Rule, type Span } from "./spans";
import { isCode, isPlaceholder, looksRandom } from "./values";

/** Enough of a value to judge it by, which keeps a long chain of names from taking quadratic time. */
const JUDGED_CHARS = 200;
const MAX_NAME_CHARS = 60;

interface Assignment {
  name: string;
  suspicion: Suspicion;
  /** With the spaces around it; a lone space after a flag. */
  operator: string;
  /** The text just before the name. */
  before: string;
}

export const assignments: Rule = {
  cues: ["key", "token", "pass", "secret", "auth", "pwd", "credential", "_pat="],
  find(text) {
    const spans: Span[] = [];
    const nameEnds =
      /(?:key|token|pass(?:word|wd|phrase)?|secret|auth(?:orization)?|pwd|credentials?|_pat(?==))(?:[_-][a-z\d]{1,10}|\d)?(?:[\\"'`\]*]{0,8}([ \t]{0,20}(?:: ?(?:&?str|string) ?=|:=|=>|=|:\*\*|:)[ \t]{0,20})| (?=[^\s-]))/gi;
    for (let match = nameEnds.exec(text); match; match = nameEnds.exec(text)) {
      const operator = match[1] ?? " ";
      const start = nameEnds.lastIndex;
      let nameStart = match.index;
      while (match.index - nameStart < MAX_NAME_CHARS && isNameCode(text.charCodeAt(nameStart - 1)))
        nameStart--;
      if (operator === " " && !text.startsWith("--", nameStart) && !text.startsWith("aws_", nameStart))
        continue;
      if (text[start] === "=" || text[start] === ":") continue;

      const name = text.slice(nameStart, endOfMatch(/[\w-]{1,40}/y, text, match.index));
      const suspicion = suspect(name);
      const before = text.slice(Math.max(0, nameStart - 24), nameStart);
      const span = suspicion && secretAt(text, start, { name, suspicion, operator, before });
      if (!span) continue;
      spans.push(span);
      nameEnds.lastIndex = span[1];
    }
    return spans;
  },
};

function secretAt(text: string, start: number, assignment: Assignment): Span | undefined {
  const quoteEnd = endOfMatch(/\\{0,7}["'`]/y, text, start);
  const ahead = text.slice(quoteEnd, quoteEnd + JUDGED_CHARS);
  const spanOf = (value: string): Span => [
    quoteEnd,
    endOfMatch(/[^\s"'`\\]*/y, text, quoteEnd + value.length),
  ];
  if (quoteEnd > start) {
    // A quote before a space or a bracket closes the string that the name stands in.
    if (/^[\s,;)\]}]|^\.(?:\s|\w+\()/.test(ahead)) return undefined;
    const value = ahead.slice(0, closingQuote(ahead, text.slice(start, quoteEnd)) ?? ahead.search(/\s|$/));
    return isSecretText(value, assignment) ? spanOf(value) : undefined;
  }
  const word = ahead.slice(0, ahead.search(/[\s"'`]|\\+[nr"']|[&;,][\w .-]{1,30}=|$/));
  const value = word.slice(0, word.search(/[,;.:)\]}]{0,4}$/));
  if (!isSecretText(value, assignment) || !isLiteral(value, ahead.slice(value.length), assignment))
    return undefined;
  return word.length < JUDGED_CHARS ? [start, start + value.length] : spanOf(word);
}

export function isSecretText(
  value: string,
  { name, suspicion }: Pick<Assignment, "name" | "suspicion">,
): boolean {
  const isAddress = /^(?:~|\.{1,2})?\/[a-z.][\w.-]*\/|^\w+:\/\//.test(value);
  if (isAddress || isPlaceholder(value)) return false;
  // A label, such as "Enter your password".
  if (suspicion === "password") return !(value.includes(" ") && /pass(?:word|phrase)/i.test(value));
  if (/\s/.test(value) || /^[A-Z]+(?:_[A-Z\d]+)+$/.test(value)) return false;
  if (suspicion === "key") return value.length >= 6 && !/^\d{1,9}$/.test(value);
  if (name === "key" && !/[A-Z]/.test(value) && !/^[a-f\d]{32}$/.test(value)) return false;
  if (name.endsWith("_KEY") && /^[A-Za-z\d]{16}/.test(value) && !/^[a-z]+(?:[A-Z][a-z]+)+$/.test(value))
    return true;
  return /^[\w+/=.~%|-]{12,}$/.test(value) && looksRandom(value) && /[A-Za-z\d]{10}/.test(value);
}

/** Unquoted, a value may as well be a variable, a type, a call or the next word of a sentence. */
function isLiteral(value: string, after: string, { name, suspicion, operator, before }: Assignment): boolean {
  const isShouted = name === name.toUpperCase();
  if (operator === "=" && (isShouted || name.startsWith("--") || /[?&;]$/.test(before))) return true;
  if (isCode(value)) return false;
  if (looksRandom(value) || (/^[\w+/]{20,}=*$/.test(value) && /[+/=]/.test(value))) return true;
  if (/\d|\w[!@#$%^&]|\w\*\w/.test(value) && /[A-Za-z\d]{3}/.test(value)) return true;

  // What is left is a plain word.
  if (!/^[A-Za-z][\w-]+$/.test(value)) return false;
  if (operator === " ") return (suspicion === "password" && !isProse(value)) || value.length >= 12;
  const endsLine = /^(?:\r?\n|\\n| +#|["'`]|$)/.test(after);
  if (isShouted && operator.startsWith(":")) return endsLine;
  // `password = new_password` passes a variable on.
  if (/(?:^|_)(?:password|secret|key|token)$|\w(?:Password|Secret|Key|Token)$/.test(value)) return false;
  if (operator === "=") return !/^[,);]/.test(after);
  return endsLine && (name.includes("-") || /(?:^|\n|\\n)[\s\d→+>-]*$/.test(before));
}

function isProse(word: string): boolean {
  return /^(?:flag|option|argument|to|is|and|or|for|on|in|with)$/.test(word);
}

/** Where the string that `quote` opened ends, or nothing if its line ends first. */
function closingQuote(text: string, quote: string): number | undefined {
  for (let at = 0; at < text.length && text[at] !== "\n"; at++) {
    if (text.startsWith(quote, at) && text[at - 1] !== "\\") return at;
  }
  return undefined;
}

/** A letter, a digit, `_`, `-` or `.`. */
function isNameCode(code: number): boolean {
  const isLetter = (code | 32) >= 97 && (code | 32) <= 122;
  return isLetter || (code >= 48 && code <= 57) || code === 95 || code === 45 || code === 46;
}
