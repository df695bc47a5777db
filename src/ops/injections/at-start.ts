import { formatDay } from "../../base/dates";
import type { StartSource } from "../../base/hook-event";
import { type Memory, shortId } from "../../base/memory";
import type { Offer } from "../../base/offer";
import { GLOBAL_OWNER } from "../../base/passage";
import { counted, oneLine } from "../../base/wording";
import { pinnedMemories } from "../../store/memories";
import { sessionById } from "../../store/sessions";
import type { App } from "../app";
import { resumeOffers } from "../sessions/resume";
import { withDrift } from "./checked-brief";

const PINNED_CHARS = 1500;
const PINNED_MEMORY_CHARS = 400;

export async function startOffers(app: App, sessionId: string, source: StartSource): Promise<Offer[]> {
  // A fork has its parent's context, under a new id.
  const pinned = app.settings["inject.pinned"] && source !== "fork" ? pinnedOffer(app) : undefined;
  const offers = pinned ? [pinned] : [];
  for (const offer of await resumeOffers(app, sessionId, source)) {
    const describes = offer.kind === "card" || offer.kind === "brief";
    const session = describes ? sessionById(app.db, offer.keys[0]!.replace(/^(?:card|brief):/, "")) : undefined;
    offers.push(session ? await withDrift(app, offer, session) : offer);
  }
  return offers;
}

function pinnedOffer(app: App): Offer | undefined {
  const memories = pinnedMemories(app.db, [app.project.rowId, GLOBAL_OWNER]);
  if (memories.length === 0) return undefined;
  const lines: string[] = [];
  const keys: string[] = [];
  let leftChars = PINNED_CHARS;
  for (const memory of memories) {
    const line = pinnedLine(memory);
    if (line.length > leftChars) continue;
    leftChars -= line.length + 1;
    lines.push(line);
    // The rest of one that was cut may still come when a prompt calls for it.
    keys.push(`${memory.content.length <= PINNED_MEMORY_CHARS ? "memory" : "pinned"}:${memory.rowId}`);
  }
  const leftOut = memories.length - lines.length;
  const more = leftOut > 0 ? [`${counted(leftOut, "more is", "more are")} pinned, and did not fit.`] : [];
  return {
    kind: "pinned",
    text: ["Pinned memories:", ...lines, ...more].join("\n"),
    instruction: "These are pinned as standing guidance, but for any marked as the team's. The user's latest words come first.",
    keys,
    reason: "pinned memories open every session",
    summary: counted(lines.length, "pinned memory", "pinned memories") + (leftOut > 0 ? ` (${leftOut} more did not fit)` : ""),
  };
}

function pinnedLine(memory: Memory): string {
  const { title, content, team, updatedAtMs } = memory;
  const said = content.startsWith(title) ? "" : `${oneLine(title, 80)}: `;
  const source = `${shortId(memory)}, ${formatDay(updatedAtMs)}${team ? ", the team's" : ""}`;
  return `- ${said}${oneLine(content, PINNED_MEMORY_CHARS)} (${source})`;
}
