import { VERSION } from "../base/version";
import { BEGUN_WAIT_MS, workerEnv } from "../embed/worker-client";
import type { WorkerInput, WorkerMethod, WorkerOutput } from "../embed/worker-protocol";
import { answerHook } from "../hook/answer";
import { type App, appOfSession } from "../ops/app";
import { recallFor } from "../ops/injections/recall";
import { gatherHits } from "../ops/search/gather";
import { rankPassages } from "../ops/search/rank-passages";
import { HOOK_BUSY_TIMEOUT_MS, waitForLocks } from "../store/hook-connection";
import { actFor } from "./act-for";
import type { Backlog } from "./backlog";

/** For a commit, and for the reply to reach the hook. */
const REPLY_MS = 250;

export interface WorkerState {
  app: App;
  backlog: Backlog;
  exit(): Promise<never>;
}

type Handlers = {
  [Method in WorkerMethod]: (
    worker: WorkerState,
    input: WorkerInput<Method>,
    begin: () => void,
  ) => Promise<WorkerOutput<Method>>;
};

const HANDLERS: Handlers = {
  async hook({ app, backlog }, hook, begin) {
    using acting = actFor(hook, app.paths);
    if (!acting) return null;
    const answerByMs = Date.now() + BEGUN_WAIT_MS - REPLY_MS;
    begin();
    try {
      const reply = await answerHook(
        { ...hook, answerByMs },
        {
          open: ({ cwd, sessionId }) => appOfSession(app, cwd, sessionId),
          wake: () => backlog.request(workerEnv(app.paths)),
        },
      );
      return reply || (Date.now() > answerByMs ? null : "");
    } finally {
      waitForLocks(app.db, HOOK_BUSY_TIMEOUT_MS);
    }
  },
  find: ({ app }, request) => rankPassages(app, request),
  gather: ({ app }, request) => gatherHits(app, request),
  recall: ({ app }, request) => recallFor(app, request),
  async embed({ app }, text) {
    const vector = await app.embed(text);
    return vector ? [...vector] : null;
  },
  async "catch-up"({ backlog }, env) {
    backlog.request(env);
    return true;
  },
  async "give-way"({ backlog }) {
    await backlog.cancel();
    // The caller may not do all of it. The next run waits for the locks that the caller is about to take.
    backlog.request();
    return true;
  },
  status: async ({ backlog }) => ({
    pid: process.pid,
    version: VERSION,
    startedAtMs: Math.round(performance.timeOrigin),
    residentBytes: process.memoryUsage.rss(),
    catchingUp: backlog.busy,
  }),
  stop: (worker) => worker.exit(),
};

export function handle<Method extends WorkerMethod>(
  worker: WorkerState,
  method: Method,
  input: WorkerInput<Method>,
  begin: () => void,
): Promise<WorkerOutput<Method>> {
  return HANDLERS[method](worker, input, begin);
}
