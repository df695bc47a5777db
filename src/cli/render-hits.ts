import type { Hit } from "../base/hit";
import { shortSessionId } from "../base/short-id";
import { oneLine } from "../base/wording";
import { boundQuery, matchingRanges, parseQuery } from "../rank/query";
import { bold, cyan, dim, useColour, yellow } from "./output";

export function renderHits(hits: readonly Hit[], query: string, beyondWall: boolean): string {
  const { terms } = parseQuery(boundQuery(query));
  const blocks = hits.map((hit) => {
    const matching = !useColour && hit.words.length > 0 ? [`(matches: ${hit.words.join(", ")})`] : [];
    const lines = [
      ...hit.labels.map((label) => yellow(`! ${label}`)),
      ...(useColour ? highlight(hit.text, terms) : hit.text).split(/\n\s*\n|\n/),
      ...matching,
    ];
    return [`${cyan(hit.id)}  ${dim(describe(hit))}`, ...lines.map((line) => `    ${line}`)].join("\n");
  });
  return [...blocks, dim(`Open one with \`keepsake show ID${beyondWall ? " --all" : ""}\`.`)].join("\n\n");
}

function describe(hit: Hit): string {
  const title = hit.title && oneLine(hit.title, 60);
  const source = {
    sessions: [hit.who, hit.branch, `session ${shortSessionId(hit.session ?? "")}`, title],
    notes: [hit.line ? `${hit.path}:${hit.line}` : hit.path, hit.heading && oneLine(hit.heading, 60)],
    memories: ["memory", title],
  }[hit.kind];
  return [hit.date, hit.project, ...source].filter(Boolean).join(" · ");
}

function highlight(text: string, terms: readonly string[]): string {
  let marked = "";
  let done = 0;
  for (const [start, end] of matchingRanges(text, terms)) {
    marked += text.slice(done, start) + bold(text.slice(start, end));
    done = end;
  }
  return marked + text.slice(done);
}
