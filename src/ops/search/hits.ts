/** Says of each match where it comes from. Hooks load this, so it imports no schema. */
import { join } from "node:path";

import { formatDay } from "../../base/dates";
import type { Kind, Match, Passage, Role } from "../../base/passage";
import { boundQuery, matchingRanges, parseQuery } from "../../rank/query";
import { noteById } from "../../store/notes";
import { projectByRowId } from "../../store/projects";
import { sessionByRowId } from "../../store/sessions";
import { turnById } from "../../store/turns";
import type { App } from "../app";

export interface Hit {
  /** What `show` opens. */
  id: string;
  kind: Kind;
  text: string;
  score: number;
  date: string;
  atMs: number;
  /** Who said it. */
  who: string;
  /** The words of `text` that match the query. */
  words: string[];
  /** Reasons for caution, such as "rewound". */
  labels: string[];
  title?: string;
  /** The agent's full session id. */
  session?: string;
  branch?: string;
  path?: string;
  heading?: string;
  line?: number;
  /** Named only when it is not the current one. */
  project?: string;
}

export const REWOUND = "rewound: the user went back to before this";

const SPEAKERS: Partial<Record<Role, string>> = {
  prompt: "user",
  plan: "agent's plan",
  summary: "agent's summary",
  report: "subagent",
  command: "agent's action",
  error: "failed command",
  commit: "commit",
};

export function toHits(app: App, matches: readonly Match[], query: string): Hit[] {
  const { terms } = parseQuery(boundQuery(query));
  return matches.flatMap((match) => {
    const origin = originOf(app, match);
    if (!origin) return [];
    const words = matchingRanges(match.text, terms).map((range) => match.text.slice(...range).toLowerCase());
    return {
      id: passageId(match),
      kind: match.shelf.kind,
      text: match.text,
      score: Math.round(match.score * 1000) / 1000,
      date: formatDay(match.atMs),
      atMs: match.atMs,
      words: [...new Set(words)],
      labels: [],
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
  if (match.shelf.kind === "memories") return { who: "memory", title: match.heading ?? match.text, project };

  const session = sessionByRowId(db, match.sourceId);
  const turn = turnById(db, match.turnId ?? 0);
  return (
    session && {
      who: SPEAKERS[match.role] ?? "agent",
      session: session.id,
      title: session.title,
      branch: turn?.branch,
      labels: turn?.rewound ? [REWOUND] : [],
      project,
    }
  );
}
