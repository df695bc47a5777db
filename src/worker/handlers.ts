import { VERSION } from "../base/version";
import type { WorkerInput, WorkerMethod, WorkerOutput } from "../embed/worker-protocol";
import type { App } from "../ops/app";
import { recallFor } from "../ops/injections/recall";
import { gatherHits } from "../ops/search/gather";
import { rankPassages } from "../ops/search/rank-passages";
import type { Backlog } from "./backlog";

export interface WorkerState {
  app: App;
  backlog: Backlog;
  exit(): Promise<never>;
}

type Handlers = {
  [Method in WorkerMethod]: (
    worker: WorkerState,
    input: WorkerInput<Method>,
  ) => Promise<WorkerOutput<Method>>;
};

const HANDLERS: Handlers = {
  find: ({ app }, request) => rankPassages(app, request),
  gather: ({ app }, request) => gatherHits(app, request),
  recall: ({ app }, request) => recallFor(app, request),
  async embed({ app }, text) {
    const vector = await app.embed(text);
    return vector ? [...vector] : null;
  },
  async "catch-up"({ backlog }) {
    backlog.request();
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
): Promise<WorkerOutput<Method>> {
  return HANDLERS[method](worker, input);
}
