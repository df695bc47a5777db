/** What was tried and given up, as the events of a session show it, and the files that it was tried in. */
import type { StoredTurn } from "../base/turn";
import { oneLine } from "../base/wording";
import { termsOf } from "../rank/terms";
import type { DeadEnd } from "./brief";
import { COMPLAINS, REPORTS_FAILURE } from "./cues";
import { editedFiles, type Exchange } from "./exchanges";
import { quote } from "./goal";
import { fileName, listNames } from "./names";
import { sentencesOf } from "./sentences";

const MAX_FILES = 6;
const NARROW_CHANGE_FILES = 3;
/** How many requests back a change may lie and still be what a complaint or an undo is about. */
const LOOK_BACK = 3;
const UNDOES = /\bgit (?:restore (?!--staged)|checkout (?:HEAD )?-- |revert |reset --hard)[^\n;&|]{0,200}/;
const QUOTED_LINE = /^\s*>.*/gm;
const DISCARDS_ALL = /revert |reset --hard| \.\s*$/;

/** In the session's order. `turns` includes those that were rewound, and `exchanges` does not. */
export function deadEndsOf(turns: readonly StoredTurn[], exchanges: readonly Exchange[]): DeadEnd[] {
  const found = exchanges.flatMap((exchange, index) => [
    ...complaint(exchange, exchanges.slice(Math.max(0, index - LOOK_BACK), index)),
    ...undone(exchange, exchanges.slice(Math.max(0, index - LOOK_BACK), index + 1)),
  ]);
  return [...found, ...rewound(turns)].sort((a, b) => a.turnId - b.turnId);
}

/** The files that a sentence about giving up speaks of: those that it names, else those changed right after it. */
export function filesOfRemark(
  text: string,
  turnId: number,
  exchange: Exchange,
  allFiles: readonly string[],
): string[] {
  const named = allFiles.filter((path) => text.includes(fileName(path)));
  if (named.length > 0) return named.slice(0, MAX_FILES);
  const after = exchange.turns.filter((turn) => turn.id > turnId);
  const nextReply = after.findIndex((turn) => turn.kind === "reply");
  return editedFiles(nextReply < 0 ? after : after.slice(0, nextReply)).slice(0, MAX_FILES);
}

function complaint({ request, step }: Exchange, before: readonly Exchange[]): DeadEnd[] {
  const attempt = before.findLast((exchange) => exchange.turns.some((turn) => turn.kind === "edit"));
  if (!request || !attempt) return [];
  // A new error can mean progress; only one that comes back shows that the change failed.
  const returns = before.some(
    (earlier) => earlier.step <= attempt.step && sameFailure(earlier.request, request),
  );
  const complains =
    attempt.step >= step - 2 && COMPLAINS.test(request.text.slice(0, 200).replace(QUOTED_LINE, ""));
  if (!returns && !complains) return [];
  const edited = editedFiles(attempt.turns);
  const claim = claimAbout(request, attempt);
  const named = edited.filter((path) => `${claim} ${request.text}`.includes(fileName(path)));
  // Of a wide change, only the files that are named can be blamed.
  const files = (edited.length <= NARROW_CHANGE_FILES ? edited : named).slice(0, MAX_FILES);
  const tried = claim ? oneLine(claim, 170) : `changes to ${listNames(edited.map(fileName), 80)}`;
  return [
    { text: `Tried: ${tried} → the user: ${quote(request.text, 200)}`, turnId: request.id, step, files },
  ];
}

/** What the agent said of its change, in the sentence nearest to the complaint. */
function claimAbout(complaint: StoredTurn, attempt: Exchange): string {
  const asked = new Set(termsOf(complaint.text.slice(0, 600)));
  const claims = sentencesOf(attempt.closing?.text.slice(0, 2000) ?? "").map(({ text, minor }, index) => {
    const shared = new Set(termsOf(text)).intersection(asked).size;
    const opens = index === 0 && text.length > 40;
    // One word in common is chance.
    return {
      text,
      nearness: opens || shared > 1 ? (shared + Number(opens)) / (minor ? 4 : 1 + index / 8) : 0,
    };
  });
  const [best] = claims.sort((a, b) => b.nearness - a.nearness);
  return best?.nearness ? best.text : "";
}

function sameFailure(earlier: StoredTurn | undefined, later: StoredTurn): boolean {
  const texts = [earlier?.text.slice(0, 600) ?? "", later.text.slice(0, 600)];
  if (!texts.every((text) => REPORTS_FAILURE.test(text))) return false;
  const [first, second] = texts.map((text) => new Set(termsOf(text))) as [Set<string>, Set<string>];
  return first.intersection(second).size > first.union(second).size * 0.6;
}

function undone({ turns, step }: Exchange, recent: readonly Exchange[]): DeadEnd[] {
  return turns.flatMap((turn) => {
    const undo = turn.kind === "command" && turn.outcome === "ok" ? UNDOES.exec(turn.text)?.[0] : undefined;
    if (!undo) return [];
    const edited = editedFiles(recent.flatMap((exchange) => exchange.turns).filter(({ id }) => id < turn.id));
    const files = edited.filter((path) => undo.includes(fileName(path))).slice(0, MAX_FILES);
    if (files.length === 0 && !(edited.length > 0 && DISCARDS_ALL.test(undo))) return [];
    return [{ text: `Undone with: ${oneLine(undo, 140)}`, turnId: turn.id, step, files }];
  });
}

/** A prompt that was only reworded is no dead end, so a stretch counts when it changed a file. */
function rewound(turns: readonly StoredTurn[]): DeadEnd[] {
  const stretches: StoredTurn[][] = [];
  for (const [index, turn] of turns.entries()) {
    if (turn.rewound && !turns[index - 1]?.rewound) stretches.push([]);
    if (turn.rewound) stretches.at(-1)?.push(turn);
  }
  return stretches.flatMap((stretch) => {
    const [first] = stretch;
    const files = editedFiles(stretch).slice(0, MAX_FILES);
    if (!first || files.length === 0) return [];
    const text = `Rewound by the user: ${quote(first.text, 160)}, which had changed ${listNames(files.map(fileName), 80)}`;
    return [{ text, turnId: first.id, files }];
  });
}
