/** Makes a session's brief: first what its events show, then the best of what was said in the room that is left. */
import { reshape } from "../base/redacted";
import type { StoredTurn } from "../base/turn";
import { oneLine } from "../base/wording";
import {
  type Brief,
  fitSections,
  type Line,
  type Lines,
  renderLine,
  renderSections,
  type Section,
  SECTION_TITLES,
  type SectionName,
} from "./brief";
import { candidatesOf } from "./candidates";
import { choose } from "./choose";
import { deadEndsOf, filesOfRemark } from "./dead-ends";
import { editedFiles, exchangesOf } from "./exchanges";
import { goalLines } from "./goal";
import { listNames } from "./names";
import { quotedLines } from "./quoting";
import { openTaskLines, stateLines } from "./state";

const DEAD_ENDS_SHARE = 0.16;
const COMMITS_SHARE = 0.06;
const FILES_SHARE = 0.04;
const MAX_DEAD_ENDS = 20;
const MAX_FILES = 200;
const NAMES = Object.keys(SECTION_TITLES) as SectionName[];

/** `folder` is where the session ran. The rendered sections take at most `maxChars`. */
export function composeBrief(allTurns: readonly StoredTurn[], folder: string, maxChars: number): Brief {
  const turns = allTurns.map((turn) => withShortPaths(turn, folder));
  const kept = turns.filter((turn) => !turn.rewound);
  const exchanges = exchangesOf(kept);
  const files = editedFiles(kept).slice(0, MAX_FILES);
  const deadEnds = deadEndsOf(turns, exchanges).slice(-MAX_DEAD_ENDS);
  const lastEdit = kept.findLast((turn) => turn.kind === "edit");

  const shown: Lines = {
    goal: goalLines(exchanges),
    state: stateLines(kept),
    next: openTaskLines(kept),
    deadEnds: latestThatFit(
      deadEnds.map(({ text, turnId, step }) => ({ text, turnId, step })),
      maxChars * DEAD_ENDS_SHARE,
    ),
    commits: latestThatFit(commitLines(kept), maxChars * COMMITS_SHARE),
    files: lastEdit && [{ text: listNames(files, maxChars * FILES_SHARE), turnId: lastEdit.id }],
  };
  const shownText = Object.values(shown)
    .flatMap((lines = []) => lines.map(({ text }) => text))
    .join("\n");
  const candidates = candidatesOf(exchanges).filter(({ text }) => !shownText.includes(text.slice(0, 80)));
  const inUse = new Set(candidates.map(({ section }) => section));
  const frame = renderSections(
    sectionsOf(shown, {}).filter(({ name, lines }) => lines.length > 0 || inUse.has(name)),
  );
  const said = quotedLines(choose(candidates, shownText, maxChars - frame.length));

  const remarks = (said.deadEnds ?? []).map((line) => ({
    ...line,
    files: filesOfRemark(line.text, line.turnId, exchanges[line.step! - 1]!, files),
  }));
  return {
    sections: fitSections(sectionsOf(shown, said), maxChars),
    files,
    deadEnds: [...deadEnds, ...remarks].sort((a, b) => a.turnId - b.turnId),
  };
}

function sectionsOf(shown: Lines, said: Lines): Section[] {
  return NAMES.map((name) => {
    const lines = [...(said[name] ?? []), ...(shown[name] ?? [])];
    if (name === "deadEnds") lines.sort((a, b) => a.turnId - b.turnId);
    return { name, title: SECTION_TITLES[name], lines };
  });
}

function withShortPaths(turn: StoredTurn, folder: string): StoredTurn {
  if (folder.length < 2) return turn;
  return { ...turn, text: reshape(turn.text, (text) => text.replaceAll(`${folder}/`, "")) };
}

function commitLines(turns: readonly StoredTurn[]): Line[] {
  const commits = turns.filter((turn) => turn.kind === "commit");
  return commits.map(({ id, text, detail }) => ({
    text: oneLine(`${detail?.match(/^\w{1,7}/)?.[0] ?? ""} ${text}`, 90),
    turnId: id,
  }));
}

function latestThatFit(lines: readonly Line[], budgetChars: number): Line[] {
  let usedChars = 0;
  return lines
    .toReversed()
    .filter((line) => (usedChars += renderLine(line).length + 1) <= budgetChars)
    .reverse();
}
