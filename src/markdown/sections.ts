/** Finds headings line by line, because the index needs their places and Bun's parser gives none. */

/** A heading is stored with every passage under it. */
const MAX_HEADING_CHARS = 200;

export interface Section {
  /** Absent for the text before the first heading. */
  heading?: string;
  /** From 1 for `#`; 0 without a heading. */
  level: number;
  /** Where it starts in the text, from 0. */
  lineOffset: number;
  /** All of it, with the heading's own lines. */
  text: string;
  /** Whether anything stands under the heading. */
  hasContent: boolean;
}

/** The lines of a text, with those of fenced code and of comment blocks left empty. */
export function proseLines(text: string): string[] {
  let fence: string | undefined;
  let inComment = false;
  return text.split("\n").map((line) => {
    const bare = line.trim();
    if (fence) {
      if (bare.startsWith(fence) && bare.replaceAll(fence[0]!, "") === "") fence = undefined;
      return "";
    }
    if (inComment || bare.startsWith("<!--")) {
      inComment = !bare.includes("-->");
      return "";
    }
    if (!bare.includes("```") && !bare.includes("~~~")) return line;
    fence = /^(?:[-*+] |\d{1,9}[.)] )?(`{3,}(?!`)(?=[^`]*$)|~{3,})/.exec(bare)?.[1];
    return fence ? "" : line;
  });
}

export function splitSections(body: string): Section[] {
  const lines = body.split("\n");
  const prose = proseLines(body);
  const starts: { heading?: string; level: number; from: number; contentFrom: number }[] = [
    { level: 0, from: 0, contentFrom: 0 },
  ];
  for (const [at, line] of prose.entries()) {
    const first = line.trimStart()[0];
    if (first !== "#" && first !== "=" && first !== "-") continue;
    const marked = /^ {0,3}(#{1,6})[ \t](.*)$/s.exec(line);
    const underline = /^ {0,3}(=|-)\1+[ \t]*$/.exec(line)?.[1];
    const free = starts.at(-1)!.contentFrom;
    if (marked) {
      const heading = plainText(marked[2]!.trim().replace(/ #+$/, ""));
      starts.push({ heading, level: marked[1]!.length, from: at, contentFrom: at + 1 });
    } else if (
      underline &&
      at > free &&
      isUnderlinable(prose[at - 1]!) &&
      (at - 1 === free || !prose[at - 2]?.trim())
    ) {
      const heading = plainText(prose[at - 1]!);
      starts.push({ heading, level: underline === "=" ? 1 : 2, from: at - 1, contentFrom: at + 1 });
    }
  }
  return starts
    .map(({ heading, level, from, contentFrom }, at): Section => {
      const to = starts[at + 1]?.from ?? lines.length;
      return {
        heading: heading?.slice(0, MAX_HEADING_CHARS).toWellFormed() || undefined,
        level,
        lineOffset: from,
        text: lines.slice(from, to).join("\n").trimEnd(),
        hasContent: lines.slice(contentFrom, to).some((line) => line.trim() !== ""),
      };
    })
    .filter((section) => section.text !== "");
}

/** Under a list item, a quote, a table or code, a row of dashes is a rule. */
function isUnderlinable(line: string): boolean {
  return /^ {0,3}\S/.test(line) && !/^ *(?:[-*+] |\d+[.)] |[>|]|[-=*_]{3})/.test(line);
}

/** One line without links, emphasis or code marks. */
export function plainText(markdown: string): string {
  return markdown
    .replace(/!?\[([^[\]]*)\]\([^()[]*\)/g, "$1")
    .replace(/\*\*|`|\[\[|\]\]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}
