import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";

import type { TurnKind } from "../../../base/turn";
import { counted, oneLine } from "../../../base/wording";
import type { Reply } from "../frame/api";
import { hrefWith } from "../frame/router";
import { Icon, type IconName } from "../parts/icon";
import { Folded, Prose } from "../parts/prose";
import { formatMoment, formatTime, Labels } from "../parts/text";

type Turn = Reply<"GET /sessions/:id/turns">["turns"][number];

const SPEAKERS: Partial<Record<TurnKind, string>> = {
  prompt: "You",
  reply: "Agent",
  plan: "Plan",
  summary: "Summary of the conversation so far",
  report: "Subagent",
};

const STEPS: Partial<Record<TurnKind, { icon: IconName; noun: string }>> = {
  command: { icon: "command", noun: "command" },
  edit: { icon: "edit", noun: "edit" },
  commit: { icon: "commit", noun: "commit" },
  task: { icon: "check", noun: "task update" },
  tasks: { icon: "check", noun: "task update" },
  interrupt: { icon: "close", noun: "interruption" },
};

/** A longer run of steps is folded away. */
const OPEN_STEPS = 3;
const TASK_STATES: Record<string, string> = { ok: "done", refused: "dropped" };

/** Each thing said stands alone, and the steps between them stand together. */
export function groupTurns(turns: readonly Turn[]): Turn[][] {
  const groups: Turn[][] = [];
  for (const turn of turns) {
    const last = groups.at(-1);
    if (last && STEPS[turn.kind] && STEPS[last[0]!.kind]) last.push(turn);
    else groups.push([turn]);
  }
  return groups;
}

/** Drawn again only when it changes, because there may be thousands. */
export function TurnGroup({ turns, wantedId }: { turns: Turn[]; wantedId?: number }): VNode {
  return useMemo(
    () =>
      STEPS[turns[0]!.kind] ? (
        <Steps turns={turns} wantedId={wantedId} />
      ) : (
        <Said turn={turns[0]!} isWanted={wantedId !== undefined} />
      ),
    [turns.length, wantedId],
  );
}

function Said({ turn, isWanted }: { turn: Turn; isWanted: boolean }): VNode {
  return (
    <article
      class="turn"
      id={`turn-${turn.id}`}
      tabIndex={-1}
      data-kind={turn.kind}
      data-wanted={isWanted}
      data-rewound={turn.rewound}
    >
      <header>
        <strong>{SPEAKERS[turn.kind]}</strong>
        <a href={hrefWith({ turn: turn.id })} tabIndex={-1} title={formatMoment(turn.atMs)}>
          {formatTime(turn.atMs)}
        </a>
        <Labels labels={cautionsOf(turn)} />
      </header>
      {turn.detail && <p class="turn-context">{turn.detail}</p>}
      <Folded text={turn.text} isOpen={isWanted}>
        {turn.html === undefined ? <p class="as-typed">{turn.text}</p> : <Prose html={turn.html} />}
      </Folded>
    </article>
  );
}

function Steps({ turns, wantedId }: { turns: Turn[]; wantedId?: number }): VNode {
  const [isOpened, setOpened] = useState(false);
  const steps = (): VNode[] =>
    turns.map((turn) => <Step key={turn.id} turn={turn} isWanted={turn.id === wantedId} />);
  if (turns.length <= OPEN_STEPS) return <div class="steps">{steps()}</div>;
  const isOpen = isOpened || wantedId !== undefined;
  const counts = Array.from(
    Map.groupBy(turns, (turn) => STEPS[turn.kind]!.noun),
    ([noun, those]) => counted(those.length, noun),
  );
  const failures = turns.filter((turn) => turn.outcome === "failed").length;
  return (
    <details class="steps" open={isOpen} onToggle={(event) => setOpened(event.currentTarget.open)}>
      <summary>
        <Icon name="forward" />
        {counts.join(", ")}
        {failures > 0 && (
          <span class="badge" data-tone="fault">
            {failures} failed
          </span>
        )}
      </summary>
      {isOpen && steps()}
    </details>
  );
}

function Step({ turn, isWanted }: { turn: Turn; isWanted: boolean }): VNode {
  const marks = { class: "turn-step", id: `turn-${turn.id}`, tabIndex: -1, "data-wanted": isWanted };
  const line = (
    <>
      <Icon name={STEPS[turn.kind]!.icon} />
      <span>{describeStep(turn)}</span>
      {turn.outcome === "failed" && (
        <span class="badge" data-tone="fault">
          failed
        </span>
      )}
      <Labels labels={cautionsOf(turn)} />
    </>
  );
  if (turn.kind !== "command" && turn.kind !== "tasks")
    return (
      <div {...marks}>
        <p>{line}</p>
      </div>
    );
  return (
    <details {...marks} open={isWanted}>
      <summary>{line}</summary>
      <pre class="verbatim">
        {turn.kind === "tasks" ? turn.text : `$ ${turn.text}\n${turn.detail ?? ""}`.trimEnd()}
      </pre>
    </details>
  );
}

function describeStep({ kind, text, detail, outcome }: Turn): string {
  if (kind === "interrupt") return "You interrupted";
  if (kind === "commit") return `${detail?.slice(0, 7) ?? ""} ${text}`;
  if (kind === "tasks") return `Tasks: ${text.split("[x]").length - 1} of ${text.split("\n").length} done`;
  if (kind === "task") return `Task ${detail}: ${text || (TASK_STATES[outcome ?? ""] ?? "open")}`;
  return oneLine(text, 200);
}

function cautionsOf({ kind, outcome, rewound }: Turn): string[] {
  return [...(outcome === "refused" && kind !== "task" ? ["refused"] : []), ...(rewound ? ["rewound"] : [])];
}
