/** Values given to a name that means a secret: in shell, flags, URLs, headers, code, YAML and JSON at any depth of escaping. */
import { endOfMatch, type Rule, type Span } from "./spans";
import { isPlaceholder, looksRandom } from "./values";

/** Enough of a value to judge it by, which keeps a long chain of names from taking quadratic time. */
const JUDGED_CHARS = 200;
const MAX_NAME_CHARS = 60;

/** A person may choose anything for a password; a key is seldom words; other names are secrets only if they look it. */
type Suspicion = "password" | "key" | "maybe";

interface Assignment {
  name: string;
  suspicion: Suspicion;
  /** `NAME=value`, `--name value` or `?name=value`, where a bare word is text and never a variable. */
  literal: boolean;
  startsLine: boolean;
}

function suspect(name: string): Suspicion | undefined {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[.-]/g, "_")
    .toLowerCase();
  if (
    /(?:pass(?:word|wd|phrase)|[a-z\d]_pwd|(?:db|smtp|mail|user|admin|root|auth|redis|mysql|ftp|ssh|proxy)_?pass)\d?$/.test(
      words,
    ) ||
    name === "Pwd"
  ) {
    return /(?:^|_)(?:has|is|show|hide|forgot|reset|require|use|no)_|nopasswd/.test(words)
      ? "maybe"
      : "password";
  }
  if (
    /(?:secret|key_base|(?:api|access|secret|private|signing|encryption|master|licen[sc]e|account|app|auth|client|subscription|role)_?key|(?:api|access|auth|refresh|bearer|bot|session)_?token)(?:_data)?$/.test(
      words,
    ) ||
    /^[A-Z\d_]*TOKEN$/.test(name)
  ) {
    return "key";
  }
  if (
    /(?:public|pub|cache|idempotency|primary|foreign|sort|partition|page|next)_?(?:key|token)$|bypass$/.test(
      words,
    )
  )
    return undefined;
  return /(?:token|pass|pwd|auth|authorization|credentials?)$|(?:secret|password|token|api_key)_[a-z\d]+$/.test(
    words,
  ) || /(?:^|_)KEY$|^key$/.test(name)
    ? "maybe"
    : undefined;
}

function isSecretText(value: string, { name, suspicion }: Assignment): boolean {
  if (isPlaceholder(value) || /^(?:~|\.{1,2})?\/[a-z.][\w.-]*\/|^\w+:\/\//.test(value)) return false;
  if (suspicion === "password") return !(value.includes(" ") && /pass(?:word|phrase)/i.test(value));
  if (/\s/.test(value) || /^[A-Z]+(?:_[A-Z\d]+)+$/.test(value)) return false;
  if (suspicion === "key") return value.length >= 6 && !/^\d{1,9}$/.test(value);
  if (name === "key" && !/[A-Z]/.test(value) && !/^[a-f\d]{32}$/.test(value)) return false;
  return (
    value.length >= 12 && /^[\w+/=.~%|-]+$/.test(value) && looksRandom(value) && /[A-Za-z\d]{10}/.test(value)
  );
}

/** Unquoted, it may as well be a variable, a type, a call or the next word of a sentence. */
function isSecretWord(value: string, endsLine: boolean, assignment: Assignment): boolean {
  if (!isSecretText(value, assignment)) return false;
  if (assignment.literal) return true;
  if (/^[&*!(@]*[A-Za-z_$][\w$]*(?:[([<]|::|->|[?!]?\.[A-Za-z_])|^[([/]|^[&*][A-Za-z_[]+\d*$/.test(value))
    return false;
  if (
    looksRandom(value) ||
    (/\d|\w[!@#$%^&*]/.test(value) &&
      /[A-Za-z\d]{3}/.test(value) &&
      !/^(?:[ui]|u?int|sha|base)\d/i.test(value) &&
      !value.endsWith("**"))
  )
    return true;
  return (
    endsLine &&
    assignment.startsLine &&
    /^[A-Za-z][A-Za-z_-]+$/.test(value) &&
    !/^(?:str|string|text|bytes|bool|boolean|number|int|any|unknown|required|optional|inherit)$|(?:password|[a-z_]secret|secretstr|key|token)$/i.test(
      value,
    )
  );
}

/** The end of a string that `quote` opened, or nothing if its line ends first. */
function closingQuote(text: string, start: number, quote: string): number | undefined {
  for (let at = start; at < text.length && text[at] !== "\n"; at++) {
    if (text.startsWith(quote, at) && text[at - 1] !== "\\") return at;
  }
  return undefined;
}

function secretAfter(text: string, start: number, assignment: Assignment): Span | undefined {
  const quoteEnd = endOfMatch(/\\{0,7}["'`]/y, text, start);
  const ahead = text.slice(quoteEnd, quoteEnd + JUDGED_CHARS);
  if (quoteEnd > start) {
    const quote = text.slice(start, quoteEnd);
    // A quote before a space or a bracket closes the string that the name stands in.
    if (/^[\s,;)\]}]|^\.(?:\s|\w+\()/.test(ahead)) return undefined;
    const value = ahead.slice(0, closingQuote(ahead, 0, quote) ?? ahead.search(/\s|$/));
    if (!isSecretText(value, assignment)) return undefined;
    const end =
      value.length < JUDGED_CHARS ? quoteEnd + value.length : endOfMatch(/[^\s"'`]+/y, text, quoteEnd);
    return [quoteEnd, text[end - 1] === "\\" ? end - 1 : end];
  }
  const word = ahead.slice(0, ahead.search(/[\s"'`]|\\+[nr"']|[&;,][\w .-]{1,30}=|$/));
  const value = word.slice(0, word.search(/[,;.:)\]}]{0,4}$/));
  const endsLine = /^(?:\r?\n|\\n| +#|$)/.test(ahead.slice(value.length));
  if (!isSecretWord(value, endsLine, assignment)) return undefined;
  return [start, word.length < JUDGED_CHARS ? start + value.length : endOfMatch(/[^\s"'`\\]+/y, text, start)];
}

export const assignments: Rule = {
  cues: ["key", "token", "pass", "secret", "auth", "pwd", "credential"],
  find(text) {
    const spans: Span[] = [];
    const nameEnds =
      /(?:key|token|pass(?:word|wd|phrase)?|secret|auth(?:orization)?|pwd|credentials?)(?:[_-][a-z\d]{1,10}|\d)?(?:[\\"'`\]*]{0,8}[ \t]{0,20}(: ?(?:&?str|string) ?=|:=|=>|=|:\*\*|:)[ \t]{0,20}| (?=[^\s-]))/gi;
    for (let match = nameEnds.exec(text); match; match = nameEnds.exec(text)) {
      const operator = match[1];
      let nameStart = match.index;
      while (match.index - nameStart < MAX_NAME_CHARS && isNameCharacter(text.charCodeAt(nameStart - 1)))
        nameStart--;
      const isFlag = text[nameStart] === "-" && text[nameStart + 1] === "-";
      if (!operator && !isFlag && !text.startsWith("aws_", nameStart)) continue;
      const start = nameEnds.lastIndex;
      if (text[start] === "=" || text[start] === ":") continue;
      const name = text.slice(nameStart, endOfMatch(/[\w-]+/y, text, match.index));
      const suspicion = suspect(name);
      if (!suspicion) continue;
      const before = text.slice(Math.max(0, nameStart - 24), nameStart);
      const tight = text[start - 1] === "=";
      const span = secretAfter(text, start, {
        name,
        suspicion,
        literal: tight
          ? isFlag || !/[a-z]/.test(name) || /[?&;]$/.test(before)
          : isFlag &&
            suspicion === "password" &&
            !/^(?:flag|option|argument|to|is|and|or|for|on|in|with)\b/.test(text.slice(start, start + 9)),
        startsLine: isFlag || /(?:^|\n|\\n)[\s\d→+>-]*$/.test(before),
      });
      if (!span) continue;
      spans.push(span);
      nameEnds.lastIndex = span[1];
    }
    return spans;
  },
};

/** A letter, a digit, `_`, `-` or `.`. */
function isNameCharacter(code: number): boolean {
  return (
    ((code | 32) >= 97 && (code | 32) <= 122) ||
    (code >= 48 && code <= 57) ||
    code === 95 ||
    code === 45 ||
    code === 46
  );
}
