import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { DAY_MS, formatDay } from "../../../base/dates";
import { counted } from "../../../base/wording";
import type { Reply } from "../frame/api";
import { param, setParams } from "../frame/router";
import { formatDate } from "../parts/text";

type Days = Reply<"GET /session-activity">["days"];

const FEWEST_BARS = 14;
const MOST_BARS = 90;

/** A day, or a run of days when the history is long. */
interface Bar {
  fromMs: number;
  toMs: number;
  sessions: number;
  prompts: number;
}

export function ActivityChart({ days }: { days: Days }): VNode {
  const [pointed, setPointed] = useState<number>();
  const bars = toBars(days);
  const tallest = Math.max(1, ...bars.map((bar) => bar.prompts));
  const whole = { fromMs: noonOf(days[0]!.day), toMs: bars.at(-1)!.toMs, ...sumOf(days) };
  const told = bars[pointed ?? -1] ?? whole;
  const isChosen = (bar: Bar): boolean => formatDay(bar.fromMs) === param("since");
  const choose = (bar: Bar): void =>
    setParams(
      isChosen(bar)
        ? { since: undefined, until: undefined }
        : { since: formatDay(bar.fromMs), until: formatDay(bar.toMs) },
    );
  return (
    <figure class="card chart">
      <figcaption>
        <strong>{amountsOf(told)}</strong>
        <span>{told === whole ? `Prompts ${periodOf(bars[0]!)}` : datesOf(told)}</span>
      </figcaption>
      <div
        class="bars"
        role="toolbar"
        aria-label="Show the sessions of a period"
        data-filtered={bars.some(isChosen)}
        onKeyDown={moveAmongBars}
        onPointerLeave={() => setPointed(undefined)}
      >
        {bars.map((bar, at) => (
          <button
            disabled={bar.sessions === 0}
            tabIndex={at === bars.length - 1 ? 0 : -1}
            aria-label={`${datesOf(bar)}: ${amountsOf(bar)}`}
            aria-pressed={isChosen(bar)}
            onPointerEnter={() => setPointed(at)}
            onFocus={() => setPointed(at)}
            onBlur={() => setPointed(undefined)}
            onClick={() => choose(bar)}
          >
            <span style={{ height: `${(100 * bar.prompts) / tallest}%` }} />
          </button>
        ))}
      </div>
      <div class="axis" aria-hidden="true">
        {[bars[0]!.fromMs, bars[bars.length >> 1]!.fromMs, whole.toMs].map((atMs) => (
          <span>{formatDate(atMs)}</span>
        ))}
      </div>
    </figure>
  );
}

/** They end with the last day of work. */
function toBars(days: Days): Bar[] {
  const lastMs = noonOf(days.at(-1)!.day);
  const daysBefore = (day: string): number => Math.round((lastMs - noonOf(day)) / DAY_MS);
  const span = daysBefore(days[0]!.day) + 1;
  const barDays = span <= MOST_BARS ? 1 : 7 * Math.ceil(span / (7 * MOST_BARS));
  const grouped = Map.groupBy(days, ({ day }) => Math.floor(daysBefore(day) / barDays));
  return Array.from({ length: Math.max(FEWEST_BARS, Math.ceil(span / barDays)) }, (_, back) => {
    const toMs = lastMs - back * barDays * DAY_MS;
    return { fromMs: toMs - (barDays - 1) * DAY_MS, toMs, ...sumOf(grouped.get(back) ?? []) };
  }).reverse();
}

/** Whole days from noon stay on their dates when the clocks change. */
function noonOf(day: string): number {
  return new Date(`${day}T12:00`).getTime();
}

function sumOf(days: Days): Pick<Bar, "sessions" | "prompts"> {
  return {
    sessions: days.reduce((sum, day) => sum + day.sessions, 0),
    prompts: days.reduce((sum, day) => sum + day.prompts, 0),
  };
}

function amountsOf({ sessions, prompts }: Bar): string {
  return `${counted(sessions, "session")}, ${counted(prompts, "prompt")}`;
}

function datesOf({ fromMs, toMs }: Bar): string {
  return [...new Set([fromMs, toMs].map(formatDate))].join(" – ");
}

function periodOf({ fromMs, toMs }: Bar): string {
  const weeks = ((toMs - fromMs) / DAY_MS + 1) / 7;
  if (weeks > 1) return `per ${weeks} weeks`;
  return weeks === 1 ? "per week" : "per day";
}

function moveAmongBars(event: KeyboardEvent): void {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const bars = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("button:enabled")];
  if (by) bars[bars.indexOf(event.target as HTMLElement) + by]?.focus();
}
