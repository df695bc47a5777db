/** Lays the map out within a budget: full lines, then shorter ones, then names alone, then a count of the rest. */
import type { Gist } from "./gist";

export interface MapEntry {
  /** The line that introduces its folder. */
  folder: string;
  name: string;
  gist: Gist;
  /** Higher stays longer when not all names fit. */
  priority: number;
}

const MAX_DETAIL_BYTES = 600;
/** Beyond this, only headings earn more room. */
const MAX_SUMMARY_BYTES = 240;
/** A description cut shorter than this says less than keywords do. */
const MIN_DESCRIPTION_BYTES = 48;
const MIN_DETAIL_BYTES = 12;
const MIN_HEADING_BYTES = 28;
const MAX_HEADING_BYTES = 80;
const MAX_KEYWORDS = 6;

const encoder = new TextEncoder();
const bytes = (text: string): number => Buffer.byteLength(text);

/** `entries` come in the order to show. `rest` words the line for those that are left out. */
export function drawMap(
  entries: readonly MapEntry[],
  budgetBytes: number,
  rest: (count: number) => string,
): string {
  if (entries.length === 0) return "";
  const names = layOut(entries, 0);
  if (bytes(names) > budgetBytes) return drawSome(entries, budgetBytes, rest);
  // Short notes leave room over, which the others share.
  let [fitting, low, high] = [names, MIN_DETAIL_BYTES, MAX_DETAIL_BYTES + 1];
  let tried = Math.floor((budgetBytes - bytes(names)) / entries.length);
  while (high - low > 3) {
    tried = Math.min(Math.max(tried, low), MAX_DETAIL_BYTES);
    const text = layOut(entries, tried);
    if (bytes(text) <= budgetBytes) [fitting, low] = [text, tried + 1];
    else high = tried;
    tried = Math.min(Math.ceil(low * 1.25), (low + high) >> 1);
  }
  return fitting;
}

function drawSome(
  entries: readonly MapEntry[],
  budgetBytes: number,
  rest: (count: number) => string,
): string {
  const kept = new Set<MapEntry>();
  const folders = new Set<string>();
  let roomBytes = budgetBytes - bytes(rest(entries.length));
  for (const entry of entries.toSorted((a, b) => b.priority - a.priority)) {
    roomBytes -= bytes(entry.name) + 1 + (folders.has(entry.folder) ? 0 : bytes(entry.folder) + 1);
    if (roomBytes < 0) break;
    kept.add(entry);
    folders.add(entry.folder);
  }
  const shown = entries.filter((entry) => kept.has(entry));
  return `${layOut(shown, 0)}\n${rest(entries.length - kept.size)}`;
}

function layOut(entries: readonly MapEntry[], detailBytes: number): string {
  const lines: string[] = [];
  for (const [at, { folder, name, gist }] of entries.entries()) {
    if (folder !== entries[at - 1]?.folder) lines.push(folder);
    const detail = detailBytes > 0 ? describe(gist, detailBytes) : "";
    lines.push(detail ? `${name}: ${detail}` : name);
  }
  return lines.join("\n");
}

/** Headings have the first claim on the room, then the description, then keywords that neither has shown. */
function describe(gist: Gist, limitBytes: number): string {
  const headings = listHeadings(gist.headings, limitBytes);
  let roomBytes = Math.min(limitBytes - bytes(headings), MAX_SUMMARY_BYTES);
  const cutBytes = Math.floor(roomBytes * 0.75);
  const description =
    bytes(gist.description) <= roomBytes
      ? gist.description
      : cutBytes >= MIN_DESCRIPTION_BYTES || gist.keywords.length === 0
        ? clip(gist.description, cutBytes)
        : "";
  roomBytes -= bytes(description) + 3;

  const shown = `${description} ${headings}`.toLowerCase();
  const fresh = gist.keywords.filter((word) => !shown.includes(word.toLowerCase()));
  const keywords = takeFitting(fresh.slice(0, MAX_KEYWORDS), roomBytes, 2).join(", ");
  return [description, headings, keywords && `(${keywords})`].filter(Boolean).join(" ");
}

/** Long headings are cut before any is left out. */
function listHeadings(headings: readonly string[], limitBytes: number): string {
  if (headings.length === 0 || limitBytes < MIN_HEADING_BYTES) return "";
  const list = (eachBytes: number): string[] => headings.map((heading) => `§ ${clip(heading, eachBytes)}`);
  const whole = list(MAX_HEADING_BYTES).join(" ");
  if (bytes(whole) <= limitBytes) return whole;
  const shareBytes = Math.floor(limitBytes / headings.length) - bytes(" § ");
  const fitting = takeFitting(list(Math.max(shareBytes, MIN_HEADING_BYTES)), limitBytes, 1);
  const leftOut = headings.length - fitting.length;
  return fitting.join(" ") + (leftOut > 0 && fitting.length > 0 ? ` +${leftOut}` : "");
}

function takeFitting(items: readonly string[], limitBytes: number, gapBytes: number): string[] {
  let usedBytes = -gapBytes;
  const end = items.findIndex((item) => (usedBytes += bytes(item) + gapBytes) > limitBytes);
  return items.slice(0, end < 0 ? items.length : end);
}

/** Cuts at a word's end where there is one. */
function clip(text: string, limitBytes: number): string {
  if (bytes(text) <= limitBytes) return text;
  const { read } = encoder.encodeInto(text, new Uint8Array(Math.max(0, limitBytes - bytes("…"))));
  const space = text.lastIndexOf(" ", read);
  const kept = text.slice(0, space > read / 2 ? space : read).replace(/[\s,;:—(-]+$/, "");
  return kept && `${kept}…`;
}
