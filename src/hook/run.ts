import { loadAgent } from "../agents/registry";
import { wakeWorker } from "../embed/worker-client";
import { openApp } from "../ops/app";
import { captureEvent } from "../ops/sessions/capture-event";
import { followSession } from "../ops/sessions/follow";

export async function runHook([agentName = "", entry]: string[]): Promise<void> {
  try {
    const agent = await loadAgent(agentName);
    const event = (await agent.hooks()).parse(await Bun.stdin.json());
    if (!event || entry === "map") return;
    using app = openApp({
      cwd: event.cwd,
      sessionId: event.sessionId,
      busyTimeoutMs: 1000,
      workerWaitMs: 60,
    });
    followSession(app, agent, event);
    if (event.kind === "stop" || event.kind === "end") await captureEvent(app, agent, event);
    if (event.kind === "start" || event.kind === "stop") await wakeWorker(app.paths);
  } catch (error) {
    console.error(error);
  }
}
