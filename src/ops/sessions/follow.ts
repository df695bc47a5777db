/** Keeps the store in step with a running session, one hook event at a time. */
import type { Agent } from "../../agents/agent";
import type { HookEvent } from "../../base/hook-event";
import { write } from "../../store/database";
import { readLedger } from "../../store/ledger";
import { saveOpenTranscript } from "../../store/open-transcripts";
import { ensureSession, sessionById, updateSession } from "../../store/sessions";
import type { App } from "../app";
import { activeHold, followSessionMode } from "../privacy/holds";

/** Notes that a session is running, or has ended. Call it at start, prompt, stop and end, in every mode. */
export function followSession(app: App, agent: Agent, event: HookEvent, agentPid: number): void {
  followSessionMode(app, event.sessionId);
  if (app.mode !== "on" || event.subagentId) return;
  const known = sessionById(app.db, event.sessionId);
  const ending = event.kind === "end";
  if (known && !ending && known.pid !== undefined && event.kind !== "start") return;
  if (!known && isKeptOut(app, event.sessionId)) return;

  write(app.db, () => {
    const home = { projectRowId: app.project.rowId, folder: app.place.folder };
    const session = ensureSession(app.db, {
      id: event.sessionId,
      agent: agent.name,
      startedAtMs: Date.now(),
      ...home,
    });
    if (!ending) saveOpenTranscript(app.db, session.rowId, event.transcriptPath);
    updateSession(app.db, {
      ...session,
      scripted: event.scripted ?? session.scripted,
      pid: ending ? undefined : agentPid,
      endedAtMs: ending ? Date.now() : undefined,
      cleared: ending && event.cleared,
    });
  });
}

function isKeptOut(app: App, sessionId: string): boolean {
  return (
    Boolean(app.project) &&
    (activeHold(app)?.reason === "exclude" || readLedger(app.paths).tombstones.has(sessionId))
  );
}
