/** What each event leads to. A step that fails is noted, and the others still run. */
import type { Agent, Hooks } from "../agents/agent";
import { isBusy } from "../base/errors";
import type { HookCall, HookEvent } from "../base/hook-event";
import type { App } from "../ops/app";
import { admit, deliver, type Delivery, NOTHING, type Occasion } from "../ops/injections/deliver";
import { propose } from "../ops/injections/propose";
import { readUnended } from "../ops/injections/read-unended";
import { activeHold } from "../ops/privacy/holds";
import { followSession } from "../ops/sessions/follow";
import { watchCapture } from "../ops/setup/watch-capture";
import { refreshTeam } from "../ops/team/refresh";
import { waitForLocks } from "../store/hook-connection";

const PAUSED = "paused here, so nothing is being stored. `keepsake unpause` ends it.";

export interface Call extends HookCall {
  app: App;
  agent: Agent;
  hooks: Hooks;
  event: HookEvent;
  /** Of the payload. */
  hash: string;
  wake(app: App): unknown;
  errors: unknown[];
}

export async function respond(call: Call): Promise<Delivery> {
  const { app, agent, event, isMap } = call;
  const ofSession = !isMap && event.kind !== "file-read" && event.kind !== "command-failed";
  if (ofSession) await attempt(call, () => followSession(app, agent, event, call.parentPid));
  if (app.mode === "off") return NOTHING;
  const hold = activeHold(app);
  if (hold?.reason === "exclude") return NOTHING;

  const notices: string[] = [];
  if (ofSession && app.mode === "on") {
    await attempt(call, () => capture(call));
    if (event.kind === "start" || event.kind === "prompt") {
      const warning = await attempt(call, () => watchCapture(app, agent, event));
      if (warning) notices.push(warning);
      notices.push(...((await attempt(call, () => followTeam(call))) ?? []));
    }
  }
  if (ofSession && event.kind === "start" && hold?.reason === "pause") notices.push(PAUSED);
  const delivery = event.kind === "stop" || event.kind === "end" ? NOTHING : await inject(call, notices);
  if (ofSession && app.mode === "on" && event.kind !== "prompt") await attempt(call, () => call.wake(app));
  return delivery;
}

async function capture({ app, agent, event }: Call): Promise<void> {
  if (event.kind === "prompt" && !event.compacted) return;
  if (event.kind === "start" && (event.source === "startup" || event.source === "clear"))
    return readUnended(app, event.sessionId);
  const { captureEvent } = await import("../ops/sessions/capture-event");
  await captureEvent(app, agent, event);
}

/** Tells of a file that cannot be used when it appears, and again as each session starts. */
async function followTeam({ app, event, wake }: Call): Promise<string[]> {
  const { changed = false, problems = [] } = refreshTeam(app, true) ?? {};
  if (changed && event.kind === "prompt") await wake(app);
  if (problems.length === 0 || !(changed || event.kind === "start")) return [];
  return [(await import("../ops/team/problems")).noticeOf(problems)];
}

async function inject(call: Call, notices: string[]): Promise<Delivery> {
  const { app, agent, event, isMap } = call;
  const occasion: Occasion = {
    sessionId: event.sessionId,
    subagentId: event.subagentId,
    event: call.hash,
    atMs: call.startedAtMs,
    answerByMs: call.answerByMs,
    isMap,
    resets:
      event.kind === "start"
        ? event.source !== "resume"
        : event.kind === "prompt" && event.compacted === true,
    fits: call.hooks.fits,
  };
  const proposed = (await attempt(call, () => propose(app, agent.name, event, isMap))) ?? NOTHING;
  const proposal = { ...proposed, notices: [...notices, ...proposed.notices] };
  // A store that cannot be written to can still be read, and the model should not go without.
  return (await attempt(call, () => deliver(app, occasion, proposal))) ?? admit(app, occasion, proposal);
}

async function attempt<Result>(call: Call, step: () => Result): Promise<Awaited<Result> | undefined> {
  try {
    return await step();
  } catch (error) {
    call.errors.push(error);
    // After one wait for the lock has run out, a hook's other writes fail at once.
    if (isBusy(error)) waitForLocks(call.app.db, 0);
    return undefined;
  }
}
