import type { VNode } from "preact";

import { DAY_MS, formatAge } from "../../../base/dates";
import { TEAM_LABEL } from "../../../base/memory";

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const formatDate = (atMs: number): string => DAY.format(atMs);
export const formatTime = (atMs: number): string => TIME.format(atMs);
export const formatMoment = (atMs: number): string => MOMENT.format(atMs);
export const formatNumber = (value: number): string => Math.round(value).toLocaleString("en");

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** An age while it is recent, and then a date. */
export function When({ atMs }: { atMs: number }): VNode {
  const isRecent = Date.now() - atMs < 14 * DAY_MS;
  return <time title={formatMoment(atMs)}>{isRecent ? formatAge(atMs, Date.now()) : formatDate(atMs)}</time>;
}

/** Plain text in which backticks mark code. */
export function WithCode({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? <code>{part}</code> : part))}</>;
}

/** Shows the text from `start` on. */
export function Marked({
  text,
  marks,
  start = 0,
}: {
  text: string;
  marks: [number, number][];
  start?: number;
}): VNode {
  const cuts = [start, ...marks.filter(([from]) => from >= start).flat()];
  const parts = cuts.map((cut, at) => text.slice(cut, cuts[at + 1]));
  return <>{parts.map((part, at) => (at % 2 ? <mark>{part}</mark> : part))}</>;
}

export function Labels({ labels }: { labels: readonly string[] }): VNode {
  return (
    <>
      {labels.map((label) => (
        <span class="badge" data-tone={label === TEAM_LABEL ? "team" : "warning"}>
          {label}
        </span>
      ))}
    </>
  );
}
