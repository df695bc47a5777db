import { isAbsolute, relative } from "node:path";

import { isInside } from "../../base/files";
import { type Redact, type Redacted, reshape } from "../../base/redacted";
import type { Turn, TurnKind } from "../../base/turn";

const SAID_CHARS = 64_000;
const TEXT_CHARS: Partial<Record<TurnKind, number>> = { command: 1000, report: 12_000 };
export const DETAIL_CHARS = 2000;
const PASSING_OUTPUT_CHARS = 500;

/** Redacts first and cuts after, because a cut could leave half a secret that no rule knows. */
export function prepareTurn(turn: Turn, folder: string, redact: Redact): Turn<Redacted> {
  const text = turn.kind === "edit" ? pathWithin(folder, turn.text) : turn.text;
  const detailChars = turn.kind === "command" && turn.outcome === "ok" ? PASSING_OUTPUT_CHARS : DETAIL_CHARS;
  return {
    ...turn,
    text: keepEnds(redact(text), TEXT_CHARS[turn.kind] ?? SAID_CHARS),
    detail: turn.detail === undefined ? undefined : keepEnds(redact(turn.detail), detailChars),
  };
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
