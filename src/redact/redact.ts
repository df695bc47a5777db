/** Masks secrets and drops what the user marked as private, before any text is cut, stored or shown. */
import { UserError } from "../base/errors";
import type { Redact, Redacted } from "../base/redacted";
import { assignments } from "./assignments";
import { awsPairs } from "./aws-pairs";
import { calls } from "./calls";
import { contexts } from "./contexts";
import { privateKeys } from "./private-keys";
import { MASK, maskSpans, type Rule, type Span } from "./spans";
import { tokens } from "./tokens";

/** A mask can change how its neighbours read, so a text is redacted until it stays the same. */
const MAX_PASSES = 8;

export const RULES: readonly Rule[] = [tokens, awsPairs, privateKeys, assignments, calls, ...contexts];

export function createRedactor(userPatterns: readonly string[]): Redact {
  const rules = [...RULES, ...userPatterns.map(userRule)];
  return (original) => {
    let text = original;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const redacted = mask(dropPrivate(text), rules);
      if (redacted === text) break;
      text = redacted;
    }
    return text as Redacted;
  };
}

export function hasPrivate(text: string): boolean {
  return text.includes("<") && /<private>/i.test(text);
}

/** Tags nest, and one that is never closed hides the rest. */
export function dropPrivate(text: string): string {
  if (!hasPrivate(text)) return text;
  let kept = "";
  let keepFrom = 0;
  let depth = 0;
  for (const tag of text.matchAll(/<(\/?)private>/gi)) {
    if (!tag[1]) {
      if (depth++ === 0) kept += text.slice(keepFrom, tag.index);
    } else if (depth > 0 && --depth === 0) keepFrom = tag.index + tag[0].length;
  }
  return depth > 0 ? kept : kept + text.slice(keepFrom);
}

function mask(text: string, rules: readonly Rule[]): string {
  const lowerCase = text.toLowerCase();
  let spans: Span[] = [];
  for (const rule of rules) {
    if (rule.cues.some((cue) => lowerCase.includes(cue))) spans = spans.concat(rule.find(text));
  }
  return spans.length === 0 ? text : maskSpans(text, spans);
}

function userRule(source: string): Rule {
  let pattern: RegExp;
  try {
    pattern = new RegExp(source.replace(/^\(\?i\)/, ""), source.startsWith("(?i)") ? "gim" : "gm");
  } catch (cause) {
    throw new UserError("A redaction pattern in keepsake.toml is not a valid regular expression.", {
      remedy: "Correct it, using JavaScript's syntax.",
      cause,
    });
  }
  return {
    cues: [""],
    find: (text) =>
      Array.from(text.matchAll(pattern), ({ 0: found, index }): Span => [index, index + found.length]).filter(
        ([start, end]) =>
          end > start && !text.slice(Math.max(0, end - MASK.length), start + MASK.length).includes(MASK),
      ),
  };
}
