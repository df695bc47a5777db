import type { Database } from "bun:sqlite";

import { errorCode } from "../base/errors";
import type { Session, StoredTurn } from "../base/turn";
import type { Brief, DeadEnd } from "../brief/brief";
import { SESSION_COLUMNS, toSession } from "./sessions";
import { toTurn, TURN_IDS_OF_SESSION } from "./turns";

const OPENING_TURNS = 30;
const CLOSING_TURNS = 1500;
const MIDDLE_PROMPTS = 300;

export interface CachedBrief extends Brief {
  /** Its short form, for the start card. */
  gist: string;
}

const FRESH = "session_row_id = ? AND last_turn_id = ? AND recipe = ?";

export function cachedBrief(db: Database, session: Session, recipe: string): CachedBrief | undefined {
  const row = db
    .query<Record<keyof CachedBrief, string>, [number, number, string]>(
      `SELECT gist, files, sections, dead_ends AS deadEnds FROM briefs WHERE ${FRESH}`,
    )
    .get(session.rowId, session.lastTurnId, recipe);
  if (!row) return undefined;
  return {
    gist: row.gist,
    files: JSON.parse(row.files),
    sections: JSON.parse(row.sections),
    deadEnds: JSON.parse(row.deadEnds),
  };
}

/**
 * Makes a brief and keeps it, unless someone is writing or has written meanwhile. So it never waits,
 * and never keeps words that were forgotten while it was being made.
 */
export function cacheBrief(
  db: Database,
  session: Session,
  recipe: string,
  make: () => CachedBrief,
): CachedBrief {
  let brief: CachedBrief | undefined;
  const makeAndKeep = db.transaction(() => {
    brief = make();
    db.query("INSERT OR REPLACE INTO briefs VALUES (?, ?, ?, ?, ?, ?, ?)").run(
      session.rowId,
      session.lastTurnId,
      recipe,
      JSON.stringify(brief.deadEnds),
      brief.gist,
      JSON.stringify(brief.files),
      JSON.stringify(brief.sections),
    );
  });
  try {
    makeAndKeep();
  } catch (error) {
    if (!brief || !errorCode(error)?.startsWith("SQLITE_")) throw error;
  }
  return brief!;
}

export function dropBriefs(db: Database): void {
  db.run("DELETE FROM briefs");
}

/** In every project, newest first; at most the latest `perProject` of each. */
export function sessionsWithoutBrief(db: Database, build: string, perProject: number): Session[] {
  return db
    .query(
      `SELECT ${SESSION_COLUMNS} FROM (
         SELECT *, row_number() OVER (PARTITION BY project_row_id ORDER BY scripted, active_at_ms DESC) AS place
         FROM sessions WHERE last_turn_id > 0
       ) AS s
       WHERE place <= ?2 AND NOT EXISTS (
         SELECT 1 FROM briefs b
         WHERE b.session_row_id = s.row_id AND b.last_turn_id = s.last_turn_id AND substr(b.recipe, 1, length(?1)) = ?1
       ) ORDER BY active_at_ms DESC`,
    )
    .all(build, perProject)
    .map(toSession);
}

/** A session's opening, its latest turns and the prompts in between, with long texts cut to their ends. */
export function turnsForBrief(db: Database, sessionRowId: number): StoredTurn[] {
  return db
    .query(
      `SELECT id, key, kind, at_ms AS atMs, outcome, rewound, detail,
         iif(octet_length(text) > 24000, substr(text, 1, 6000) || char(10) || substr(text, -2000), text) AS text
       FROM turns WHERE id IN (
         SELECT * FROM (${TURN_IDS_OF_SESSION} ORDER BY 1 LIMIT ${OPENING_TURNS})
         UNION ALL SELECT * FROM (${TURN_IDS_OF_SESSION} ORDER BY 1 DESC LIMIT ${CLOSING_TURNS})
         UNION ALL SELECT * FROM (
           SELECT id FROM turns WHERE session_row_id = ?1 AND kind = 'prompt' ORDER BY id DESC LIMIT ${MIDDLE_PROMPTS}
         )
       ) ORDER BY id`,
    )
    .all(sessionRowId)
    .map(toTurn);
}

/** What the project's sessions tried in a file and gave up, newest first, as far as their briefs are prepared. */
export function deadEndsInFile(
  db: Database,
  projectRowId: number,
  path: string,
): { session: Session; deadEnd: DeadEnd }[] {
  return db
    .query<{ deadEnds: string }, [number, string]>(
      `SELECT ${SESSION_COLUMNS}, (SELECT dead_ends FROM briefs WHERE session_row_id = row_id) AS deadEnds FROM sessions
       WHERE row_id IN (SELECT session_row_id FROM turns WHERE kind = 'edit' AND text = ?2)
         AND +project_row_id = ?1 AND deadEnds != '[]'
       ORDER BY active_at_ms DESC LIMIT 50`,
    )
    .all(projectRowId, path)
    .flatMap(({ deadEnds, ...row }) =>
      (JSON.parse(deadEnds) as DeadEnd[])
        .filter(({ files }) => files.includes(path))
        .reverse()
        .map((deadEnd) => ({ session: toSession(row), deadEnd })),
    );
}
