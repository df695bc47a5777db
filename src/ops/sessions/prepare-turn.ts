import { isAbsolute, relative } from "node:path";

import { isInside } from "../../base/files";
import { LIMITS } from "../../base/limits";
import { type Redact, type Redacted, reshape } from "../../base/redacted";
import type { Turn, TurnKind } from "../../base/turn";
import { dropPrivate } from "../../redact/redact";

const TEXT_CHARS: Partial<Record<TurnKind, number>> = { command: 1000, report: 12_000 };
export const DETAIL_CHARS = 2000;
const PASSING_OUTPUT_CHARS = 500;
/** So much more than is kept of an end that no secret reaches from the one to the other. */
const REDACTED_END_CHARS = 4 * LIMITS.storedPromptChars;
/** One word with a digit in it, which tells a secret from the name of a choice. */
const LONE_VALUE = /^(?=\S{0,4096}\d)\S{6,4096}$/;

/** Redacts first and cuts after, because a cut could leave half a secret that no rule knows. */
export function prepareTurn(raw: Turn, folder: string, redact: Redact): Turn<Redacted> {
  // Colour codes are noise to a reader, and could part a secret from its name.
  const plain = raw.kind === "command" && raw.detail ? { ...raw, detail: Bun.stripANSI(raw.detail) } : raw;
  const turn = withoutBareSecret(plain, redact);
  const text = turn.kind === "edit" ? pathWithin(folder, turn.text) : turn.text;
  const detailChars = turn.kind === "command" && turn.outcome === "ok" ? PASSING_OUTPUT_CHARS : DETAIL_CHARS;
  return {
    ...turn,
    text: keepEnds(redact(withoutMiddle(text)), TEXT_CHARS[turn.kind] ?? LIMITS.storedPromptChars),
    detail: turn.detail === undefined ? undefined : keepEnds(redact(withoutMiddle(turn.detail)), detailChars),
  };
}

/** Redacting all of a huge paste would take seconds. The words at the cuts go too, as each may be half a secret. */
function withoutMiddle(whole: string): string {
  if (whole.length <= 2 * REDACTED_END_CHARS) return whole;
  const text = dropPrivate(whole);
  if (text.length <= 2 * REDACTED_END_CHARS) return text;
  const headEnd = Math.max(text.lastIndexOf(" ", REDACTED_END_CHARS), REDACTED_END_CHARS / 2);
  const tail = text.slice(-REDACTED_END_CHARS).replace(/^\S{1,4096}/, "");
  return `${text.slice(0, headEnd)}\n[…]\n${tail}`;
}

/** The output of `echo $DB_PASSWORD`, or the answer to "What is the password?", has its name in the other field. */
function withoutBareSecret(turn: Turn, redact: Redact): Turn {
  const { kind, text, detail } = turn;
  if (!detail || (kind !== "command" && kind !== "prompt")) return turn;
  const [asked, value] = kind === "command" ? [text, detail.trim()] : [detail, text];
  const name = LONE_VALUE.test(value) && /([\w-]+)\W*$/.exec(asked.slice(-80))?.[1];
  if (!name) return turn;
  const masked = redact(`${name}=${value}`);
  if (masked.endsWith(value) || !masked.startsWith(`${name}=`)) return turn;
  return { ...turn, [kind === "command" ? "detail" : "text"]: masked.slice(name.length + 1) };
}

/** Relative and with forward slashes when it lies inside, so that it holds in every clone. */
export function pathWithin(folder: string, path: string): string {
  return isAbsolute(path) && isInside(folder, path) ? relative(folder, path).replaceAll("\\", "/") : path;
}

/** A long text says most at its start and its end. */
export function keepEnds(text: Redacted, maxChars: number): Redacted {
  if (text.length <= maxChars) return text;
  const half = Math.floor(maxChars / 2);
  return reshape(text, (whole) => `${whole.slice(0, half)}\n[…]\n${whole.slice(-half)}`.toWellFormed());
}
