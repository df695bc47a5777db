/** Short forms of a brief. */
import { oneLine } from "../base/wording";
import { type Brief, type Line, linesOf, type SectionName } from "./brief";
import { listNames } from "./names";

const LAST_WORDS_CHARS = 400;

interface Part {
  label: string;
  lines: readonly Line[];
  /** Its claim on the room, against the other parts. */
  share: number;
}

/** The goal, where it stopped, the dead ends and the next steps. */
export function renderGist(brief: Brief, maxChars: number): string {
  const [first, latest] = linesOf(brief, "goal");
  const state = linesOf(brief, "state");
  const lastWords = state.flatMap((line) =>
    line.step ? [{ ...line, text: oneLine(line.text, LAST_WORDS_CHARS) }] : [],
  );
  const lastStep = Math.max(0, ...brief.sections.flatMap(({ lines }) => lines.map((line) => line.step ?? 0)));
  return renderParts(
    [
      { label: "Goal", lines: first ? [first] : [], share: 4 },
      { label: "", lines: latest ? [latest] : [], share: 3 },
      { label: "Stopped at", lines: lastWords, share: 4 },
      { label: "State", lines: state.filter((line) => !line.step), share: 3 },
      { label: "Dead ends", lines: newestFirst(brief, "deadEnds"), share: 5 },
      // What was put off early on may have been done since, which only the whole brief can show.
      {
        label: "Next",
        lines: linesOf(brief, "next")
          .filter(({ step = lastStep }) => step >= lastStep - 2)
          .reverse(),
        share: 5,
      },
    ],
    maxChars,
  );
}

/** What a session needs of its own past once its context has been compacted. */
export function renderBearings(brief: Brief, maxChars: number): string {
  const requests = newestFirst(brief, "course").filter(({ text }) => text.startsWith('"'));
  const [first, latest] = linesOf(brief, "goal");
  return renderParts(
    [
      { label: "Goal", lines: first ? [first] : [], share: 3 },
      { label: "", lines: latest ? [latest] : [], share: 2 },
      { label: "The user said, newest first", lines: newestFirst(brief, "instructions"), share: 8 },
      // An instruction may have none of the wordings that mark one.
      { label: "Other requests, newest first", lines: requests, share: 3 },
      { label: "Open work", lines: linesOf(brief, "next"), share: 5 },
      { label: "Dead ends", lines: newestFirst(brief, "deadEnds"), share: 4 },
      { label: "Files changed", lines: linesOf(brief, "files"), share: 2 },
    ],
    maxChars,
  );
}

/** A session's entry in the history. */
export function renderRecord(brief: Brief): string {
  const commits = linesOf(brief, "commits").map(({ text }) => text);
  return [
    renderGist(brief, 1200),
    commits.length > 0 && `Commits: ${commits.join("; ")}`,
    brief.files.length > 0 && `Files: ${listNames(brief.files, 240)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

function newestFirst(brief: Brief, name: SectionName): Line[] {
  return linesOf(brief, name).toReversed();
}

/** A part that needs less than its share leaves the rest to the others. */
function renderParts(all: readonly Part[], maxChars: number): string {
  const parts = all
    .filter(({ lines }) => lines.length > 0)
    .map(({ label, lines, share }) => {
      const text = lines.map((line) => line.text).join(" | ");
      return { text: label ? `${label}: ${text}` : text, share };
    });
  let leftChars = maxChars;
  let leftShares = parts.reduce((sum, { share }) => sum + share, 0);
  for (const part of parts.toSorted((a, b) => a.text.length / a.share - b.text.length / b.share)) {
    part.text = oneLine(part.text, Math.floor((leftChars * part.share) / leftShares) - 1);
    leftChars -= part.text.length + 1;
    leftShares -= part.share;
  }
  return parts.map(({ text }) => text).join("\n");
}
