/** Finds the time that a query speaks of: "last week", "3 days ago", "in March", "9 March 2026". */
import { DAY_MS, MONTHS } from "../base/dates";

export interface Period {
  fromMs: number;
  toMs: number;
}

const DAYS_IN = new Map([
  ["day", 1],
  ["week", 7],
  ["month", 30],
]);
const NUMBERS = ["a", "two", "three", "four", "five", "six"];

export function periodOf(query: string, nowMs: number): Period | undefined {
  const words = query.toLowerCase().split(/[^a-z0-9]+/);
  for (let at = 0; at < words.length; at++) {
    const period = relativePeriod(words, at, nowMs) ?? calendarPeriod(words, at, nowMs);
    if (period) return period;
  }
  return undefined;
}

function relativePeriod(words: readonly string[], at: number, nowMs: number): Period | undefined {
  const word = words[at]!;
  const before = words[at - 1] ?? "";
  const around = (count: number, unitDays: number): Period => ({
    fromMs: nowMs - (count + 1) * unitDays * DAY_MS,
    toMs: nowMs - (count - 1) * unitDays * DAY_MS,
  });
  if (word === "yesterday") return around(1, 1);
  const unitDays = DAYS_IN.get(word.endsWith("s") ? word.slice(0, -1) : word);
  if (!unitDays) return undefined;
  // "The last week of May" is not counted from now.
  if (before === "last" && words[at - 2] !== "the") return around(1, unitDays);
  const count = Number(before) || NUMBERS.indexOf(before) + 1;
  return count > 0 && words[at + 1] === "ago" ? around(count, unitDays) : undefined;
}

function calendarPeriod(words: readonly string[], at: number, nowMs: number): Period | undefined {
  const month = MONTHS.indexOf(words[at]!);
  if (month < 0) return undefined;
  const numbers = [words[at - 1], words[at + 1], words[at + 2]].map((word) => Number.parseInt(word ?? ""));
  const day = numbers.slice(0, 2).find((number) => number >= 1 && number <= 31);
  const namedYear = numbers.find((number) => number >= 1990 && number <= 2200);
  // "May" and "march" are also verbs.
  if (!day && !namedYear && words[at - 1] !== "in") return undefined;
  const now = new Date(nowMs);
  const year = namedYear ?? now.getFullYear() - (month > now.getMonth() ? 1 : 0);
  const end = day ? new Date(year, month, day + 1) : new Date(year, month + 1);
  return { fromMs: new Date(year, month, day ?? 1).getTime(), toMs: end.getTime() };
}

/** 1 inside the period. It fades over some days, because people misremember and speak of things afterwards. */
export function closeness({ fromMs, toMs }: Period, atMs: number): number {
  const outsideDays = Math.max(0, fromMs - atMs, atMs - toMs) / DAY_MS;
  return 1 / (1 + outsideDays / 4);
}
