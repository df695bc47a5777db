/** Notices that capture has stopped: a session had a prompt and a transcript, and yet nothing was stored. */
import type { Agent } from "../../agents/agent";
import { MINUTE_MS } from "../../base/dates";
import { UserError } from "../../base/errors";
import type { HookContext, HookEvent } from "../../base/hook-event";
import { logFailure } from "../../base/log";
import type { Session } from "../../base/turn";
import { readFact, write, writeFact } from "../../store/database";
import { sessionById } from "../../store/sessions";
import type { App } from "../app";

/** Until then, a session with no end may still be in its first turn. */
const FIRST_TURN_MS = 10 * MINUTE_MS;
const READ_BYTES = 256 * 1024;

type Watched = Pick<HookContext, "sessionId" | "transcriptPath">;

/** Call it at each prompt and start. Gives a line for the user, once. A healthy store costs two small reads. */
export async function watchCapture(app: App, agent: Agent, event: HookEvent): Promise<string | undefined> {
  if (app.mode !== "on" || event.subagentId) return undefined;
  const fact = `first_prompt:${agent.name}`;
  const watched = JSON.parse(readFact(app.db, fact) ?? "null") as Watched | null;
  const watch = (next: Watched | null): void =>
    write(app.db, () => writeFact(app.db, fact, JSON.stringify(next)));
  const emptySession = (id: string): Session | undefined => {
    const session = sessionById(app.db, id);
    return session?.lastTurnId === 0 && !session.withheld ? session : undefined;
  };
  if (watched?.sessionId === event.sessionId) return undefined;

  if (event.kind === "prompt" && event.typed && emptySession(event.sessionId)) {
    watch({ sessionId: event.sessionId, transcriptPath: event.transcriptPath });
  }
  const session = event.kind === "start" && watched ? emptySession(watched.sessionId) : undefined;
  if (!session || (!session.endedAtMs && Date.now() - session.startedAtMs < FIRST_TURN_MS)) return undefined;

  watch(null);
  const reader = await agent.transcripts();
  const transcript = reader.of({ ...event, transcriptPath: undefined, ...watched });
  if (!transcript) return undefined;
  // A client that was killed in its first turn has only not been read yet.
  const { capturePart } = await import("../sessions/capture");
  const { finished } = capturePart(app, { agent, reader, transcript }, READ_BYTES, session.folder);
  if (!finished || !emptySession(session.id)) return undefined;

  const fault = new UserError(`Nothing of the last ${agent.label} session could be captured.`, {
    remedy: `${agent.label} may have changed how it writes transcripts. Upgrade keepsake.`,
  });
  logFailure(app.paths, "capture", fault, app.redact);
  return `${fault.message} Run \`keepsake doctor\`.`;
}
