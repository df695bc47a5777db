import { availableParallelism } from "node:os";

import type { Embedder } from "../base/passage";
import type { Paths } from "../base/paths";
import type { ThreadReply, ThreadRequest } from "./embed-thread";
import { embedHere, orWordsAlone } from "./embedder";

type Thread = Worker & Pick<Bun.Worker, "ref" | "unref">;

/** Each thread holds its own packed copy of the weights. */
const MAX_THREADS = 8;

/** Fewer texts than this take less time than starting the threads would. */
const TEXTS_BEFORE_THREADS = 2;

/**
 * For a backlog: runs as many calls at once as there are cores, so give it many texts together. A model a
 * thread scales better than the runtime's own threads do, and gives the same vectors as `modelEmbedder`.
 */
export function parallelEmbedder(paths: Paths): Embedder {
  const idle: Thread[] = [];
  const waiting: ((thread: Thread) => void)[] = [];
  let unstarted = Math.min(availableParallelism(), MAX_THREADS);
  let texts = 0;
  let warmUp: Promise<unknown> | undefined;

  function borrow(): Thread | Promise<Thread> {
    if (idle.length > 0) return idle.pop()!;
    if (unstarted === 0) return new Promise((resolve) => waiting.push(resolve));
    unstarted--;
    return startThread();
  }

  function giveBack(thread: Thread): void {
    const next = waiting.shift();
    if (next) next(thread);
    else idle.push(thread);
  }

  return orWordsAlone(async (text) => {
    if (texts++ < TEXTS_BEFORE_THREADS) return (warmUp = embedHere(paths, text));
    // The runtime must be set up by the main thread, and the files unpacked only once.
    await warmUp;
    const thread = await borrow();
    try {
      return await ask(thread, { paths, text });
    } finally {
      giveBack(thread);
    }
  });
}

function startThread(): Thread {
  const entry = Bun.isStandaloneExecutable ? "./embed/embed-thread.ts" : "./embed-thread.ts";
  return new Worker(new URL(entry, import.meta.url), {
    smol: true,
  } as WorkerOptions) as Thread;
}

function ask(thread: Thread, request: ThreadRequest): Promise<Float32Array> {
  return new Promise<Float32Array>((resolve, reject) => {
    thread.onmessage = ({ data }: { data: ThreadReply }) =>
      "vector" in data ? resolve(data.vector) : reject(new Error(data.failure));
    thread.onerror = ({ message }) => reject(new Error(message));
    thread.ref();
    thread.postMessage(request);
  }).finally(() => thread.unref());
}
