import { UserError } from "./errors";

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const UNIT_MS: Record<string, number> = {
  minute: MINUTE_MS,
  hour: HOUR_MS,
  day: DAY_MS,
  week: 7 * DAY_MS,
  month: 30 * DAY_MS,
  year: 365 * DAY_MS,
};
export const MONTHS: string[] =
  "january february march april may june july august september october november december".split(" ");

/** The local date as `2026-03-09`. */
export function formatDay(atMs: number): string {
  const date = new Date(atMs);
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** The local date and time as `2026-03-09 14:05`. */
export function formatMinute(atMs: number): string {
  const date = new Date(atMs);
  return `${formatDay(atMs)} ${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

/** Such as `3 days ago`. */
export function formatAge(atMs: number, nowMs: number): string {
  const unit = Object.entries(UNIT_MS).findLast(([, unitMs]) => nowMs - atMs >= unitMs);
  if (!unit) return "just now";
  const count = Math.floor((nowMs - atMs) / unit[1]);
  return `${count} ${unit[0]}${count === 1 ? "" : "s"} ago`;
}

/** Reads a time as people type it. A whole day or month gives its first moment, or its last for `"end"`. */
export function parseWhen(typed: string, nowMs: number, edge: "start" | "end" = "start"): number {
  const text = typed.trim().toLowerCase().slice(0, 64);
  const atMs = parseAge(text, nowMs) ?? parseCalendar(text, nowMs, edge) ?? parseInstant(text);
  if (atMs !== undefined) return atMs;
  throw new UserError(`"${typed.slice(0, 64)}" is not a date that can be read in only one way.`, {
    remedy: "Write it as 2026-03-09, 9 March 2026, yesterday, 3d or 2 weeks ago.",
  });
}

function parseAge(text: string, nowMs: number): number | undefined {
  const [, count, unit] = /^(\d{1,5}|last|an?) ?([a-z]+?)s?(?: ago)?$/.exec(text) ?? [];
  const units = Object.keys(UNIT_MS).filter((name) => unit && name.startsWith(unit));
  if (units.length !== 1) return undefined;
  return nowMs - (/\d/.test(count!) ? Number(count) : 1) * UNIT_MS[units[0]!]!;
}

function parseCalendar(text: string, nowMs: number, edge: "start" | "end"): number | undefined {
  const parts = calendarParts(text, new Date(nowMs));
  if (!parts) return undefined;
  const [year, month, day] = parts;
  const start = new Date(year, month - 1, day ?? 1);
  if (start.getMonth() !== month - 1 || start.getFullYear() !== year) return undefined;
  if (edge === "start") return start.getTime();
  return (day === undefined ? new Date(year, month) : new Date(year, month - 1, day + 1)).getTime() - 1;
}

function calendarParts(text: string, now: Date): [year: number, month: number, day?: number] | undefined {
  if (text === "today" || text === "yesterday") {
    const day = new Date(now.getFullYear(), now.getMonth(), now.getDate() - (text === "today" ? 0 : 1));
    return [day.getFullYear(), day.getMonth() + 1, day.getDate()];
  }
  const words = text.split(/[\s,./-]+/).map((word) => word.replace(/^(\d+)(st|nd|rd|th)$/, "$1"));
  const year = words.find((word) => /^\d{4}$/.test(word));
  const small = words.filter((word) => /^\d\d?$/.test(word)).map(Number);
  const month =
    MONTHS.findIndex((name) => words.some((word) => word.length > 2 && name.startsWith(word))) + 1;
  const countedWords = 1 + small.length + (month ? 1 : 0);
  if (!year || words.length !== countedWords || words.length > 3 || words.length < 2) return undefined;
  if (month) return [Number(year), month, small[0]];
  const [first, second] = small as [number, number?];
  if (words[0] === year || second === undefined) return [Number(year), first, second];
  // With the year last, day and month can be told apart only when one is past 12.
  if (first > 12 || first === second) return [Number(year), second, first];
  return second > 12 ? [Number(year), first, second] : undefined;
}

function parseInstant(text: string): number | undefined {
  const atMs = /^\d{4}-\d\d-\d\d[t ]\d\d:\d\d/.test(text) ? Date.parse(text.toUpperCase()) : Number.NaN;
  return Number.isNaN(atMs) ? undefined : atMs;
}

function twoDigits(value: number): string {
  return String(value).padStart(2, "0");
}
