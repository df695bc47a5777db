/** The shape of a brief, and its text. */

export const SECTION_TITLES = {
  goal: "Goal",
  state: "Where it stopped",
  next: "Next steps and open points",
  deadEnds: "Dead ends",
  instructions: "The user said",
  decisions: "Decisions and causes",
  course: "Course of the work",
  commits: "Commits",
  files: "Files changed, latest first",
} as const;

export type SectionName = keyof typeof SECTION_TITLES;

export interface Line {
  text: string;
  /** The turn that it came from. */
  turnId: number;
  /** Which of the session's requests it belongs to, from 1, so that a reader can tell older from newer. */
  step?: number;
}

export type Lines = Partial<Record<SectionName, Line[]>>;

export interface Section {
  name: SectionName;
  title: string;
  lines: Line[];
}

export interface DeadEnd extends Line {
  /** Where it was tried, as in `Brief.files`. */
  files: string[];
}

export interface Brief {
  /** Empty sections are left out. */
  sections: Section[];
  /** The files changed, latest first; relative to the session's folder, with forward slashes, when inside it. */
  files: string[];
  /** These may be more than the section has room for. */
  deadEnds: DeadEnd[];
}

export function linesOf(brief: Brief, name: SectionName): Line[] {
  return brief.sections.find((section) => section.name === name)?.lines ?? [];
}

export function renderLine({ step, text }: Line): string {
  return step ? `[${step}] ${text}` : `- ${text}`;
}

export function renderSections(sections: readonly Section[]): string {
  return sections
    .map(({ title, lines }) => [`## ${title}`, ...lines.map(renderLine)].join("\n"))
    .join("\n\n");
}

/** Drops lines, from the last section up, until the rest fits. */
export function fitSections(sections: readonly Section[], maxChars: number): Section[] {
  const kept = sections.filter(({ lines }) => lines.length > 0);
  while (kept.length > 0 && renderSections(kept).length > maxChars) {
    const last = kept.pop()!;
    if (last.lines.length > 1) kept.push({ ...last, lines: last.lines.slice(1) });
  }
  return kept;
}
