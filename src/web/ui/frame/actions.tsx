/** Runs what the user asks for, and tells how it went. */

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import type { Outcome, Refusal } from "../../protocol";
import { Icon } from "../parts/icon";
import { WithCode } from "../parts/text";
import { call, refusalOf } from "./api";
import { reload } from "./loading";
import { Shared } from "./shared";

const TOAST_MS = 9000;

const toast = new Shared<{ text: string; change?: string; isError?: boolean } | undefined>(undefined);

/** After a change to a memory, it offers to undo that. */
export function announce(text: string, { change, remarks = [] }: Outcome = {}): void {
  toast.set({ text: [text, ...remarks].join(" "), change });
}

/** For a button with nowhere of its own to show an error. */
export async function act(done: string, work: Promise<object>): Promise<void> {
  try {
    announce(done, await work);
  } catch (error) {
    const { message, remedy } = refusalOf(error);
    toast.set({ text: `${message} ${remedy}`, isError: true });
  }
  reload();
}

export interface Task {
  run(work: () => Promise<void>): Promise<void>;
  isBusy: boolean;
  error?: Refusal;
}

/** For a form or dialog, which stays open to show what went wrong. */
export function useTask(): Task {
  const [state, setState] = useState<Omit<Task, "run">>({ isBusy: false });
  const isRunning = useRef(false);
  async function run(work: () => Promise<void>): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    const error = await work().then(() => undefined, refusalOf);
    isRunning.current = false;
    setState({ isBusy: false, error });
  }
  return { ...state, run };
}

export function Toast(): VNode {
  const shown = toast.use();
  const dismiss = (): void => toast.set(undefined);
  useEffect(() => {
    const timer = shown?.isError ? undefined : setTimeout(dismiss, TOAST_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div class="toast-place" role="status">
      {shown && (
        <div class="toast" data-error={shown.isError}>
          <span>
            <WithCode text={shown.text} />
          </span>
          {shown.change && (
            <button
              data-key="u"
              onClick={() => act("Undone.", call("POST /undo", { change: shown.change! }))}
            >
              Undo
            </button>
          )}
          <button aria-label="Dismiss" onClick={dismiss}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}
