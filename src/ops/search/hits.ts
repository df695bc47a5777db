/** Says of each match where it comes from. Hooks load this, so it imports no schema. */
import { join } from "node:path";

import { formatDay } from "../../base/dates";
import type { Hit } from "../../base/hit";
import { shortId } from "../../base/memory";
import type { Match, Passage, Role } from "../../base/passage";
import { cutText, PASSAGE_CHARS } from "../../rank/cut";
import { boundQuery, matchingRanges, parseQuery } from "../../rank/query";
import { memoryByRowId } from "../../store/memories";
import { noteById } from "../../store/notes";
import { projectByRowId } from "../../store/projects";
import { sessionByRowId } from "../../store/sessions";
import { turnById } from "../../store/turns";
import type { App } from "../app";

export type { Hit };

const SPEAKERS: Partial<Record<Role, string>> = {
  prompt: "user",
  plan: "agent's plan",
  summary: "agent's summary",
  report: "subagent",
  command: "agent's action",
  error: "failed command",
  commit: "commit",
};

/** A match may bring its labels along. */
export function toHits(app: App, matches: readonly (Match & { labels?: string[] })[], query: string): Hit[] {
  const { terms } = parseQuery(boundQuery(query));
  return matches.flatMap((match) => {
    const origin = originOf(app, match);
    if (!origin) return [];
    const { text = match.text } = origin;
    const words = matchingRanges(text, terms).map((range) => text.slice(...range).toLowerCase());
    return {
      id: passageId(match),
      kind: match.shelf.kind,
      text,
      score: Math.round(match.score * 1000) / 1000,
      date: formatDay(match.atMs),
      atMs: match.atMs,
      words: [...new Set(words)],
      labels: match.labels ?? [],
      ...origin,
    };
  });
}

/** No session's or memory's id starts with this letter and goes on in digits. */
export function passageId(passage: Passage): string {
  return `p${passage.id}`;
}

/** Nothing for a source that was removed since it was found. */
function originOf(app: App, match: Match): (Partial<Hit> & Pick<Hit, "who">) | undefined {
  const { db } = app;
  if (match.shelf.kind === "notes") {
    const note = noteById(db, match.sourceId);
    const { heading, line } = match;
    return note && { who: "note", path: join(note.folder, note.name), title: note.title, heading, line };
  }
  const { ownerId } = match.shelf;
  const project = ownerId && ownerId !== app.project.rowId ? projectByRowId(db, ownerId).name : undefined;
  if (match.shelf.kind === "memories") {
    const memory = memoryByRowId(db, match.sourceId);
    if (!memory) return undefined;
    // A title only names the fact.
    const text =
      match.role === "title" ? cutText(memory.content.slice(0, 2 * PASSAGE_CHARS))[0]?.text : undefined;
    return { id: shortId(memory), who: "memory", title: memory.title, text: text ?? match.text, project };
  }

  const session = sessionByRowId(db, match.sourceId);
  const turn = turnById(db, match.turnId ?? 0);
  return (
    session && {
      who: SPEAKERS[match.role] ?? "agent",
      session: session.id,
      title: session.title,
      branch: turn?.branch,
      project,
    }
  );
}
