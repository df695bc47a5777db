import { formatMinute } from "../../base/dates";
import type { Passage } from "../../base/passage";
import { shortSessionId } from "../../base/short-id";
import type { Session, StoredTurn, TurnKind } from "../../base/turn";
import { counted, oneLine } from "../../base/wording";
import { turnsOf } from "../../store/turns";
import type { App } from "../app";
import { describeSession } from "../sessions/brief";
import { keepEnds } from "../sessions/prepare-turn";

const HIT_CHARS = 6000;
const NEIGHBOUR_CHARS = 1200;
/** How many actions may lie between two things said before the view stops. */
const TURNS_PER_SAID = 20;
const ACTIONS_IN_A_ROW = 3;

const SPEAKERS: Partial<Record<TurnKind, string>> = {
  prompt: "User",
  reply: "Agent",
  plan: "Agent's plan",
  summary: "Agent's summary",
  report: "Subagent",
};

export interface ShownTurn extends Pick<StoredTurn, "kind" | "atMs" | "outcome" | "rewound"> {
  text: string;
  isHit: boolean;
}

/** The hit's turn, with `around` things said on each side of it and the actions between them. */
export function turnsAround(
  app: App,
  session: Session,
  hit: Passage,
  around: number,
): { turns: ShownTurn[]; text: string } {
  const turnId = hit.turnId!;
  const limit = around * TURNS_PER_SAID;
  const before = turnsOf(app.db, session.rowId, { beforeId: turnId, limit, keep: "last" }).reverse();
  const [own, ...after] = turnsOf(app.db, session.rowId, { afterId: turnId - 1, limit: limit + 1 });
  const turns = [...upToSaid(before, around).reverse(), own!, ...upToSaid(after, around)]
    .map((turn): ShownTurn => {
      const { kind, atMs, outcome, rewound } = turn;
      return {
        kind,
        atMs,
        outcome,
        rewound,
        isHit: turn === own,
        text: textOf(turn, turn === own ? hit : undefined),
      };
    })
    .filter((turn) => turn.text);
  const heading = `# Session ${describeSession(session)}${session.title ? `: ${oneLine(session.title, 100)}` : ""}`;
  const more = `\`keepsake show ${shortSessionId(session.id)}\` gives the brief of the whole session.`;
  return { turns, text: `${heading}\n${renderTurns(turns)}\n\n${more}` };
}

function upToSaid(turns: readonly StoredTurn[], saidCount: number): StoredTurn[] {
  const last = turns.filter((turn) => SPEAKERS[turn.kind])[saidCount - 1];
  return turns.slice(0, last && turns.indexOf(last) + 1);
}

function textOf(turn: StoredTurn, hit: Passage | undefined): string {
  const { kind, text, detail, outcome } = turn;
  if (SPEAKERS[kind]) {
    const said = hit ? aroundHit(text, hit.text) : keepEnds(text, NEIGHBOUR_CHARS);
    return kind === "prompt" && detail ? `(answering: ${oneLine(detail, 300)})\n${said}` : said;
  }
  if (kind === "command") {
    const ending = outcome === "failed" || outcome === "refused" ? ` (${outcome})` : "";
    return hit ? `$ ${text}${ending}\n${detail ?? ""}`.trim() : `$ ${oneLine(text, 160)}${ending}`;
  }
  if (kind === "edit") return `Edited ${text}`;
  if (kind === "commit") return `Committed ${detail ?? ""} ${oneLine(text, 160)}`;
  return kind === "interrupt" ? "The user interrupted." : "";
}

function aroundHit(text: string, hitText: string): string {
  const start = Math.max(0, Math.min(text.indexOf(hitText) - HIT_CHARS / 3, text.length - HIT_CHARS));
  const part = text.slice(start, start + HIT_CHARS).toWellFormed();
  return `${start > 0 ? "[…] " : ""}${part}${start + HIT_CHARS < text.length ? " […]" : ""}`;
}

function renderTurns(turns: readonly ShownTurn[]): string {
  const lines: string[] = [];
  let actions: string[] = [];
  const flushActions = (): void => {
    const distinct = [...new Set(actions)];
    const left = distinct.length - ACTIONS_IN_A_ROW;
    lines.push(
      ...distinct.slice(0, ACTIONS_IN_A_ROW),
      ...(left > 0 ? [`… and ${counted(left, "more action")}`] : []),
    );
    actions = [];
  };
  for (const { kind, atMs, text, rewound, isHit } of turns) {
    if (!SPEAKERS[kind] && !isHit) {
      actions.push(`> ${text}`);
      continue;
    }
    flushActions();
    const facts = [formatMinute(atMs), rewound && "rewound", isHit && "the hit"].filter(Boolean);
    lines.push(`\n## ${SPEAKERS[kind] ?? "Agent's action"} (${facts.join(", ")})`, text);
  }
  flushActions();
  return lines.join("\n");
}
