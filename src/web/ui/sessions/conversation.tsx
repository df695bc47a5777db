/** A stretch of a session's turns, which grows at either end and jumps to the turn that the address names. */

import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import { useTask } from "../frame/actions";
import { call, refusalOf, type Reply } from "../frame/api";
import { address, param } from "../frame/router";
import { Problem, Skeleton } from "../parts/states";
import { groupTurns, TurnGroup } from "./turns";

type Stretch = Reply<"GET /sessions/:id/turns">;

export function Conversation({ id, lastTurnId }: { id: string; lastTurnId: number }): VNode {
  const [stretch, setStretch] = useState<Stretch>();
  const [error, setError] = useState<unknown>();
  const wantedId = Number(param("turn")) || undefined;
  const holdsWanted = Boolean(stretch && (!wantedId || isWithin(stretch, wantedId)));

  useEffect(() => {
    if (holdsWanted) return;
    const aborter = new AbortController();
    setError(undefined);
    call("GET /sessions/:id/turns", { id, around: wantedId }, aborter.signal).then(
      setStretch,
      (cause) => aborter.signal.aborted || setError(cause),
    );
    return () => aborter.abort();
  }, [wantedId]);

  // The session has gone on since it was opened.
  useEffect(() => setStretch((now) => now && { ...now, hasLater: true }), [lastTurnId]);

  // Following the same link again scrolls again, so this goes by the address and not by the turn.
  useLayoutEffect(() => {
    const turn = holdsWanted && document.getElementById(`turn-${wantedId}`);
    if (!turn) return;
    turn.scrollIntoView({ block: "start" });
    turn.focus({ preventScroll: true });
  }, [address.value, holdsWanted]);

  // Turns that are added above must not move the ones being read.
  const anchor = useRef<{ element: Element; top: number } | undefined>(undefined);
  useLayoutEffect(() => {
    const { element, top = 0 } = anchor.current ?? {};
    if (element?.isConnected) scrollBy(0, element.getBoundingClientRect().top - top);
    anchor.current = undefined;
  }, [stretch]);

  if (error) return <Problem error={refusalOf(error)} />;
  if (!stretch) return <Skeleton />;
  const { turns, hasEarlier, hasLater } = stretch;

  async function grow(end: "before" | "after"): Promise<void> {
    const edge = turns.at(end === "before" ? 0 : -1)!;
    const more = await call("GET /sessions/:id/turns", { id, [end]: edge.id });
    const element = end === "before" && document.querySelector(".conversation .turn");
    if (element) anchor.current = { element, top: element.getBoundingClientRect().top };
    setStretch((now) => {
      // A jump has replaced the stretch meanwhile.
      if (now!.turns.at(end === "before" ? 0 : -1) !== edge) return now;
      return end === "before"
        ? { ...now!, turns: [...more.turns, ...now!.turns], hasEarlier: more.hasEarlier }
        : { ...now!, turns: [...now!.turns, ...more.turns], hasLater: more.hasLater };
    });
  }

  return (
    <div class="conversation">
      {hasEarlier && (
        <More key={`before ${turns[0]!.id}`} label="Show earlier turns" load={() => grow("before")} />
      )}
      {groupTurns(turns).map((group) => (
        <TurnGroup
          key={group[0]!.id}
          turns={group}
          wantedId={group.some((turn) => turn.id === wantedId) ? wantedId : undefined}
        />
      ))}
      {hasLater ? (
        <More
          key={`after ${turns.at(-1)!.id}`}
          label="Show later turns"
          load={() => grow("after")}
          loadsInSight
        />
      ) : (
        <p class="remark">End of the conversation</p>
      )}
    </div>
  );
}

function isWithin({ turns }: Stretch, turnId: number): boolean {
  return turns.some((turn) => turn.id === turnId);
}

function More({
  label,
  load,
  loadsInSight,
}: {
  label: string;
  load: () => Promise<void>;
  loadsInSight?: boolean;
}): VNode {
  const task = useTask();
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const observer = new IntersectionObserver(([entry]) => entry!.isIntersecting && button.current?.click(), {
      rootMargin: "800px",
    });
    if (loadsInSight) observer.observe(button.current!);
    return () => observer.disconnect();
  }, []);
  return (
    <>
      <Problem error={task.error} />
      <button ref={button} class="button more" disabled={task.isBusy} onClick={() => task.run(load)}>
        {label}
      </button>
    </>
  );
}
