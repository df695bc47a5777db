/** A connection carries one request and one reply, each a line of JSON. A space ahead of the reply says that the work has begun. */
import type { Gathered, GatherRequest } from "../base/hit";
import type { HookCall } from "../base/hook-event";
import type { RecallRequest, Verdict } from "../base/offer";
import type { FindRequest, Found } from "../base/passage";

export interface WorkerStatus {
  pid: number;
  version: string;
  startedAtMs: number;
  residentBytes: number;
  catchingUp: boolean;
}

/** A hook's call, with what the worker needs to act as that process would. */
export interface HandedHook extends HookCall {
  env: NodeJS.ProcessEnv;
  cwd: string;
  filesystem: number;
  /** Soon after this the hook does the work itself. */
  takeByMs: number;
}

/** Everything that the worker can be asked. Each row has its handler in `worker/handlers.ts`. */
export interface WorkerMethods {
  /** What the hook is to print; null when the worker leaves the work to it. */
  hook: { input: HandedHook; output: string | null };
  find: { input: FindRequest; output: Found };
  /** The finished hits of a search. */
  gather: { input: GatherRequest; output: Gathered };
  /** What bears on a prompt, if anything does. */
  recall: { input: RecallRequest; output: Verdict };
  /** Null where the model cannot run. */
  embed: { input: string; output: number[] | null };
  /** Answers at once, and catches up shortly after, in this environment. */
  "catch-up": { input: NodeJS.ProcessEnv; output: true };
  status: { input: null; output: WorkerStatus };
  /** Interrupts the worker's catching up, for a caller that is about to do it at full speed. */
  "give-way": { input: null; output: true };
  /** Has no reply: the connection closes as the worker ends. */
  stop: { input: null; output: never };
}

export type WorkerMethod = keyof WorkerMethods;
export type WorkerInput<Method extends WorkerMethod> = WorkerMethods[Method]["input"];
export type WorkerOutput<Method extends WorkerMethod> = WorkerMethods[Method]["output"];

export interface WorkerRequest<Method extends WorkerMethod = WorkerMethod> {
  build: string;
  method: Method;
  input: WorkerInput<Method>;
}

/** There is no output when the worker failed, and the caller does the work itself. */
export interface WorkerReply<Method extends WorkerMethod = WorkerMethod> {
  output?: WorkerOutput<Method>;
}
