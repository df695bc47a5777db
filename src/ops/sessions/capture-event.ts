import type { Agent } from "../../agents/agent";
import type { HookEvent } from "../../base/hook-event";
import { write } from "../../store/database";
import { sessionById } from "../../store/sessions";
import { turnsOf } from "../../store/turns";
import type { App } from "../app";
import { capturePart } from "./capture";
import { prepareTurn } from "./prepare-turn";
import { removeByKey, storeTurns, unwrittenKey } from "./store-turns";

/** More than most turns write, and little enough to keep a hook quick. Catch up reads the rest. */
const HOOK_READ_BYTES = 256 * 1024;
/** Nobody waits for the last hook, and no later one will come. */
const END_READ_BYTES = 8 * 1024 * 1024;

/** Stores what the event's session has said since it was last read. False when more is waiting. */
export async function captureEvent(app: App, agent: Agent, event: HookEvent): Promise<boolean> {
  if (app.mode !== "on") return true;
  const reader = await agent.transcripts();
  const transcript = reader.of(event);
  if (!transcript) return true;
  const limitBytes = event.kind === "end" ? END_READ_BYTES : HOOK_READ_BYTES;
  const { finished } = capturePart(app, { agent, reader, transcript }, limitBytes, event.cwd);
  if (finished && event.kind === "stop" && event.lastReply)
    keepUnwritten(app, event.sessionId, event.lastReply);
  return finished;
}

/** An agent may stop before its last reply is on disk, and be killed before it gets there. */
function keepUnwritten(app: App, sessionId: string, text: string): void {
  const key = unwrittenKey(sessionId);
  write(app.db, () => {
    const session = sessionById(app.db, sessionId);
    if (!session) return;
    const turn = { key, kind: "reply", atMs: Date.now(), text, branch: session.branch } as const;
    const [last] = turnsOf(app.db, session.rowId, { limit: 1, keep: "last" });
    const reply = prepareTurn(turn, session.folder, app.redact).text.trim();
    if (last?.kind === "reply" && reply.endsWith(last.text.trim())) return;
    removeByKey(app, key);
    storeTurns(app, { sessionId, agent: session.agent, turns: [turn] });
  });
}
