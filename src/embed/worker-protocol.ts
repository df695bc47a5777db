/** A connection carries one request and one reply, each a line of JSON. */
import type { FindRequest, Found } from "../base/passage";

export interface WorkerStatus {
  pid: number;
  version: string;
  startedAtMs: number;
  residentBytes: number;
  catchingUp: boolean;
}

/** Everything that the worker can be asked. Each row has its handler in `worker/handlers.ts`. */
export interface WorkerMethods {
  find: { input: FindRequest; output: Found };
  /** Null where the model cannot run. */
  embed: { input: string; output: number[] | null };
  /** Answers at once, and catches up shortly after. */
  "catch-up": { input: null; output: true };
  status: { input: null; output: WorkerStatus };
  stop: { input: null; output: true };
}

export type WorkerMethod = keyof WorkerMethods;
export type WorkerInput<Method extends WorkerMethod> = WorkerMethods[Method]["input"];
export type WorkerOutput<Method extends WorkerMethod> = WorkerMethods[Method]["output"];

export interface WorkerRequest<Method extends WorkerMethod = WorkerMethod> {
  build: string;
  method: Method;
  input: WorkerInput<Method>;
}

/** A worker gives no output when it failed, or when it is making way for the caller's build. */
export interface WorkerReply<Method extends WorkerMethod = WorkerMethod> {
  output?: WorkerOutput<Method>;
}
