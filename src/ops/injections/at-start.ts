import { formatDay } from "../../base/dates";
import type { HookEvent, StartSource } from "../../base/hook-event";
import { type Memory, shortId, TEAM_LABEL } from "../../base/memory";
import type { Offer } from "../../base/offer";
import { GLOBAL_OWNER } from "../../base/passage";
import { counted, oneLine } from "../../base/wording";
import { setSuggestionState } from "../../store/directives";
import { memoryByRowId, pinnedMemories, successorRowIds } from "../../store/memories";
import type { App } from "../app";
import { resumeOffers } from "../sessions/resume";
import type { Proposal } from "./deliver";
import { FRESH_CONTEXT, type Standpoint, standpointOf } from "./standpoint";
import { groupOf, openSuggestions } from "./suggestions";

const PINNED_CHARS = 1500;
const PINNED_MEMORY_CHARS = 400;

export async function startOffers(app: App, sessionId: string, source: StartSource): Promise<Offer[]> {
  // A fork has its parent's context, under a new id.
  const pins = app.settings["inject.pinned"] && source !== "fork";
  const held = source === "resume" ? standpointOf(app, { sessionId }) : FRESH_CONTEXT;
  const pinned = pins ? pinnedOffer(app, held) : undefined;
  return [...(pinned ? [pinned] : []), ...(await resumeOffers(app, sessionId, source))];
}

/** Tells of one new standing instruction, where a person will see it. */
export function suggest(
  app: App,
  event: HookEvent & { kind: "start" },
): Pick<Proposal, "notices" | "onDelivery"> {
  const watched = !event.scripted && event.source !== "compact" && app.mode === "on";
  const [suggestion] = watched ? openSuggestions(app, ["new"]) : [];
  if (!suggestion) return { notices: [] };
  const { id, text, quotes } = suggestion;
  return {
    notices: [
      `you said "${oneLine(text, 80)}" or the like in ${quotes.length} sessions. To pin it: \`keepsake suggestions accept ${id}\``,
    ],
    onDelivery: () => setSuggestionState(app.db, groupOf(suggestion), "told"),
  };
}

function pinnedOffer(app: App, { keys: held }: Standpoint): Offer | undefined {
  const owners = [app.project.rowId, GLOBAL_OWNER];
  const memories = pinnedMemories(app.db, owners).filter((memory) => !held.has(keyOf(memory)));
  if (memories.length === 0) return undefined;
  const lines: string[] = [];
  const keys: string[] = [];
  let leftChars = PINNED_CHARS;
  for (const memory of memories) {
    const [successorRowId] = successorRowIds(app.db, memory.rowId, owners);
    const successor = successorRowId && memoryByRowId(app.db, successorRowId);
    const line = `- ${pinnedText(memory)}${successor ? ` Superseded by: ${pinnedText(successor)}` : ""}`;
    if (line.length > leftChars) continue;
    leftChars -= line.length + 1;
    lines.push(line);
    keys.push(keyOf(memory));
  }
  const leftOut = memories.length - lines.length;
  const more = leftOut > 0 ? [`${counted(leftOut, "more is", "more are")} pinned, and did not fit.`] : [];
  return {
    kind: "pinned",
    text: ["Pinned memories:", ...lines, ...more].join("\n"),
    instruction:
      "These are pinned as standing guidance, but for any marked as the team's. The user's latest words come first.",
    keys,
    reason: "pinned memories open every session",
    summary:
      counted(lines.length, "pinned memory", "pinned memories") +
      (leftOut > 0 ? ` (${leftOut} more did not fit)` : ""),
  };
}

/** The rest of a memory that was cut may still come when a prompt calls for it. */
function keyOf({ content, rowId }: Memory): string {
  return `${content.length <= PINNED_MEMORY_CHARS ? "memory" : "pinned"}:${rowId}`;
}

function pinnedText(memory: Memory): string {
  const { title, content, team, updatedAtMs } = memory;
  const said = content.startsWith(title) ? "" : `${oneLine(title, 80)}: `;
  const source = `${shortId(memory)}, ${formatDay(updatedAtMs)}${team ? `, ${TEAM_LABEL}` : ""}`;
  return `${said}${oneLine(content, PINNED_MEMORY_CHARS)} (${source})`;
}
