/** Cuts Markdown into sentences that can be read away from their place. */
import { oneLine } from "../base/wording";

const QUOTED_CHARS = 220;
const LEAD_CHARS = 90;
const LINE_CHARS = 3000;

const LIST_MARK = /^(?:[-*+•>] +)+/;
const NUMBER_MARK = /^\d{1,2}[.)] /;
const SENTENCE_END = /[.!?] +(?=[^a-z\s])|[。！？](?![」）)])/g;
const NO_END = /(?:\b(?:e\.g|i\.e|vs|etc)|(?:^|[ #])\d{1,2})\.$/;
/** A sentence that leans on the one before it. */
const LEANS_BACK =
  /^(?:This|That|These|Those|It|They|So|But|Instead|Otherwise|Then|Both)\b|^(?:これ|その|この|そのため|这|因此)/;

export interface Sentence {
  text: string;
  /** The heading, or the line ending in a colon, that it stands under. */
  lead?: string;
  /** How many sentences come before it under that lead. */
  place: number;
  /** A nested item or a row of a table. */
  minor: boolean;
}

export function sentencesOf(markdown: string): Sentence[] {
  const sentences: Sentence[] = [];
  let heading: string | undefined;
  let lead: string | undefined;
  let place = 0;
  let inCode = false;
  let inList = false;
  let leadIndent = 0;
  const lines = markdown.split("\n");
  for (const [index, raw] of lines.entries()) {
    const line = raw.slice(0, LINE_CHARS).trim();
    if (line.startsWith("```")) inCode = !inCode;
    if (inCode || line.startsWith("```") || !line) continue;
    if (isRule(line) || (line.startsWith("|") && isRule(lines[index + 1]?.trim() ?? ""))) {
      if (!line.includes("|")) heading = lead = undefined;
      continue;
    }

    const isRow = line.startsWith("|");
    const isItem = isRow || LIST_MARK.test(line) || NUMBER_MARK.test(line);
    const text = plain(isRow ? cellsOf(line) : line.replace(LIST_MARK, ""));
    if (/^#{1,6} |^\*\*[^*]+\*\*:?$/.test(line)) {
      heading = lead = oneLine(text.replace(/^#+ |[:：]$/g, ""), LEAD_CHARS);
      place = 0;
      inList = false;
      continue;
    }
    if (!isItem && inList && raw[0] !== " ") lead = heading = undefined;
    // What opens a list inside an item does not stand over the next item.
    const indent = raw.length - raw.trimStart().length;
    if (indent < leadIndent) [lead, leadIndent] = [heading, 0];
    inList = isItem || (inList && raw[0] === " ");

    const parts = split(text);
    const opensList =
      !isItem &&
      /[:：]$/.test(text) &&
      /^\s*(?:[-*|]|\d+[.)]) /.test(lines[index + 1] || lines[index + 2] || "");
    const opening =
      opensList && (parts.at(-1)?.length ?? 0) <= LEAD_CHARS ? parts.pop()?.slice(0, -1) : undefined;
    for (const part of parts)
      sentences.push({ text: part, lead, place: place++, minor: isRow || (isItem && raw[0] === " ") });
    if (opening) {
      lead = heading && place === 0 && opening.length < 25 ? heading : opening;
      leadIndent = indent;
      place = 0;
    }
  }
  return sentences;
}

function isRule(line: string): boolean {
  return line.length >= 3 && /^[-|:=_*─ ]+$/.test(line);
}

function cellsOf(row: string): string {
  return row
    .split("|")
    .map((cell) => cell.trim())
    .filter(Boolean)
    .join(" – ");
}

/** Without emphasis, link targets and the marks around code. */
function plain(line: string): string {
  return Bun.stripANSI(line)
    .replace(/`([^`]{1,300})`|\[([^\]]{1,120})\]\([^)]{1,300}\)|\*\*/g, "$1$2")
    .replaceAll("`", "");
}

function split(line: string): string[] {
  const parts: string[] = [];
  let start = 0;
  const cutAt = (end: number): void => {
    const part = line.slice(start, end).trim();
    const before = parts.at(-1);
    const joins =
      before && before.length + part.length < QUOTED_CHARS && (before.length < 25 || LEANS_BACK.test(part));
    if (joins) parts[parts.length - 1] = `${before} ${part}`;
    else if (part) parts.push(part);
    start = end;
  };
  for (const { index } of line.matchAll(SENTENCE_END)) {
    if (!NO_END.test(line.slice(Math.max(0, index - 5), index + 1))) cutAt(index + 1);
  }
  if (start < line.length) cutAt(line.length);
  return parts.map((part) => oneLine(part, QUOTED_CHARS));
}
