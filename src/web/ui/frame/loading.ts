import { useEffect, useRef, useState } from "preact/hooks";

import type { Refusal } from "../../protocol";
import { call, type Input, refusalOf, type Reply, requestProject, type RouteName } from "./api";
import { Shared } from "./shared";

/** Waits for a pause in the typing. */
export const WHILE_TYPING = { delayMs: 90 };
const MOST_REMEMBERED = 40;

export interface Loaded<Data> {
  /** While a new reply is on its way, the one before it. */
  data?: Data;
  error?: Refusal;
  isLoading: boolean;
}

interface Loading<Data> {
  delayMs?: number;
  /** While this holds, it asks again. */
  isPartial?(data: Data): boolean;
}

const revision = new Shared(0);
/** Lets the back button show a list at once, at the place where it was left. */
const remembered = new Map<string, unknown>();

/** Loads everything on the screen again. */
export function reload(): void {
  remembered.clear();
  revision.set(revision.value + 1);
}

/** Without `input`, nothing is asked. */
export function useLoad<Name extends RouteName>(
  name: Name,
  input: Input<Name> | undefined,
  { delayMs = 0, isPartial }: Loading<Reply<Name>> = {},
): Loaded<Reply<Name>> {
  const key = input ? JSON.stringify([name, requestProject.id, input]) : "";
  const [settled, setSettled] = useState<{ key: string; data?: Reply<Name>; error?: Refusal }>();
  const shown = useRef<Reply<Name> | undefined>(undefined);

  useEffect(() => {
    if (!input) return;
    const aborter = new AbortController();
    const load = async (): Promise<void> => {
      try {
        const data = await call(name, input, aborter.signal);
        if (remembered.size >= MOST_REMEMBERED) remembered.delete(remembered.keys().next().value!);
        remembered.set(key, data);
        if (!aborter.signal.aborted) setSettled({ key, data });
        if (isPartial?.(data)) await load();
      } catch (error) {
        if (!aborter.signal.aborted) setSettled({ key, error: refusalOf(error) });
      }
    };
    const timer = setTimeout(load, delayMs);
    return () => {
      clearTimeout(timer);
      aborter.abort();
    };
  }, [key, revision.use()]);

  const current = settled?.key === key ? settled : undefined;
  shown.current = input && (current?.data ?? (remembered.get(key) as Reply<Name>) ?? shown.current);
  return { data: shown.current, error: current?.error, isLoading: Boolean(input) && !current };
}
