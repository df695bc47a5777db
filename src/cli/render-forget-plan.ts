import { formatDay } from "../base/dates";
import { shortId } from "../base/memory";
import { shortSessionId } from "../base/short-id";
import { counted, oneLine } from "../base/wording";
import type { ForgetPlan } from "../ops/privacy/plan-forget";
import { renderColumns } from "./output";

const LISTED = 20;

export function renderPlan({ sessions, memories }: ForgetPlan): string {
  const rows = [
    ...sessions.map(({ session, lost, whole }) => [
      `session ${shortSessionId(session.id)}`,
      formatDay(session.activeAtMs),
      lost > 0 ? `${whole ? "all " : ""}${counted(lost, "turn")}` : "its title",
      oneLine(session.title ?? "", 60),
    ]),
    ...memories.map((memory) => [
      `memory  ${shortId(memory)}`,
      formatDay(memory.updatedAtMs),
      "every version",
      oneLine(memory.title, 60),
    ]),
  ];
  const more = rows.length > LISTED ? `\nand ${rows.length - LISTED} more` : "";
  return renderColumns(rows.slice(0, LISTED)) + more;
}

export function loss(turns: number, memories: number): string {
  return `${counted(turns, "turn")} and ${counted(memories, "memory", "memories")}`;
}
