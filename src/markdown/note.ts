import type { Redact, Redacted } from "../base/redacted";
import { type FrontMatter, splitFrontMatter } from "./front-matter";
import { plainText, type Section, splitSections } from "./sections";

/** A note with its secrets masked. Every text in it is a part of the masked file. */
export interface Note {
  /** Its path within its folder, with `/` between the parts. */
  name: string;
  /** The front matter's name or title, else the opening `#` heading. */
  title?: Redacted;
  description?: Redacted;
  frontMatter: FrontMatter["status"];
  body: Redacted;
  /** The line of the file that the body starts on, from 1. */
  bodyLine: number;
  sections: Section[];
}

/** The last part of a note's name, without its extension. */
export function stemOf(name: string): string {
  return name.slice(name.lastIndexOf("/") + 1).replace(/\.(?:md|markdown)$/i, "");
}

export function parseNote(name: string, saved: string, redact: Redact): Note {
  const text = Bun.stripANSI(saved).replaceAll("\0", "").replace(/\r\n?/g, "\n");
  // The whole file is masked at once, because a key or a private part may span sections.
  const masked = keepLinePlaces(text, redact(text));
  const { status, fields, body, bodyLine } = splitFrontMatter(masked);
  const sections = splitSections(body);
  const opening = sections.find((section) => section.level > 0);
  // YAML's escapes can spell what the file's own text did not show.
  const field = (value: unknown): Redacted | undefined =>
    typeof value === "string" && value.trim() !== "" ? redact(plainText(value)) : undefined;
  return {
    name,
    title: field(fields.name) ?? field(fields.title) ?? field(opening?.level === 1 && opening.heading),
    description:
      field(withHashes(fields.description, masked.slice(0, masked.length - body.length))) ??
      field(fields.summary),
    frontMatter: status,
    body: body as Redacted,
    bodyLine,
    sections,
  };
}

/** YAML takes the `#12` of an unquoted "Fixed in #12" for a comment, which its author did not mean. */
function withHashes(description: unknown, frontMatter: string): unknown {
  return /^description: ([^\s"'|>#].* #\S.*)$/m.exec(frontMatter)?.[1] ?? description;
}

/** Puts an empty line for each one that masking took out, so that a hit names the line of the user's file. */
function keepLinePlaces(original: string, masked: string): string {
  if (original === masked) return masked;
  const originalLines = original.split("\n");
  const maskedLines = masked.split("\n");
  const placesByLine = new Map<string, number[]>();
  for (let at = originalLines.length - 1; at >= 0; at--) {
    placesByLine.getOrInsert(originalLines[at]!, []).push(at);
  }
  const lostLines = originalLines.length - maskedLines.length;
  const lines: string[] = [];
  for (const [at, line] of maskedLines.entries()) {
    const places = line.trim() === "" ? [] : (placesByLine.get(line) ?? []);
    while ((places.at(-1) ?? Infinity) < lines.length) places.pop();
    const place = places.at(-1) ?? 0;
    while (lines.length < place && place <= at + lostLines) lines.push("");
    lines.push(line);
  }
  return lines.join("\n");
}
