import { loadAgent } from "../../agents/registry";
import { openTranscripts } from "../../store/open-transcripts";
import type { App } from "../app";

const LATEST_SESSIONS = 4;

/** Reads what a client that was killed, or is still at work, has written since its last hook. */
export async function readUnended(app: App, exceptSessionId: string): Promise<void> {
  for (const { agent, ...session } of openTranscripts(app.db, app.project.rowId, LATEST_SESSIONS)) {
    if (session.sessionId === exceptSessionId) continue;
    const { captureEvent } = await import("../sessions/capture-event");
    await captureEvent(app, await loadAgent(agent), { ...session, kind: "stop" });
  }
}
