/** A session's brief: cached by its last turn, and made on a miss. Hooks load this, so it imports no schema. */
import { formatMinute } from "../../base/dates";
import { shortSessionId } from "../../base/short-id";
import type { Session } from "../../base/turn";
import { BUILD } from "../../base/version";
import { oneLine } from "../../base/wording";
import { fitSections, renderSections } from "../../brief/brief";
import {
  cacheBrief,
  type CachedBrief,
  cachedBrief,
  sessionsWithoutBrief,
  turnsForBrief,
} from "../../store/briefs";
import type { App } from "../app";
import { checkSession } from "../injections/drift";
import { describeGit } from "./git-state";

/** What the heading and the git state usually take. */
const FRAME_CHARS = 270;
const SINCE_CHARS = 320;
const GIST_CHARS = 1150;
const LIKELY_SESSIONS = 3;
const LEGEND =
  "\"Quoted\" words are the user's, others the agent's. [n] numbers the requests; later ones overrule.";
export const INCOMPLETE =
  "Part of this session was kept out of the record, so the work may have gone further.";

export async function briefOf(app: App, session: Session): Promise<CachedBrief> {
  const maxChars = app.settings["brief.max_chars"];
  const recipe = `${BUILD} ${maxChars}`;
  const cached = cachedBrief(app.db, session, recipe);
  if (cached) return cached;

  const [{ composeBrief }, { renderGist }] = await Promise.all([
    import("../../brief/compose"),
    import("../../brief/excerpts"),
  ]);
  const make = (): CachedBrief => {
    const brief = composeBrief(turnsForBrief(app.db, session.rowId), session.folder, maxChars - FRAME_CHARS);
    return { ...brief, gist: renderGist(brief, GIST_CHARS) };
  };
  return app.mode === "on" ? cacheBrief(app.db, session, recipe, make) : make();
}

/** The whole brief as Markdown. `uncommitted` runs git to count changed files, which a hook has no time for. */
export async function briefText(
  app: App,
  session: Session,
  options: { uncommitted?: boolean } = {},
): Promise<string> {
  const brief = await briefOf(app, session);
  const heading = `# Session ${describeSession(session)}\n${LEGEND}${session.withheld ? `\n${INCOMPLETE}` : ""}`;
  const git = describeGit(session, session.folder, options.uncommitted);
  const since = oneLine(checkSession(app, session, brief.files), SINCE_CHARS);
  const ending = git || since ? `\n\n## Git\n${[git, since].filter(Boolean).join("\n")}` : "";
  const sections = fitSections(
    brief.sections,
    app.settings["brief.max_chars"] - heading.length - ending.length - 3,
  );
  return `${heading}\n\n${renderSections(sections)}${ending}`;
}

/** Such as `1a2b3c4d (claude-code, main, 2026-03-09 14:05)`. */
export function describeSession(session: Session, when: string = formatMinute(session.activeAtMs)): string {
  const { id, agent, branch } = session;
  const facts = [agent, branch && oneLine(branch, 60), when];
  return `${shortSessionId(id)} (${facts.filter(Boolean).join(", ")})`;
}

/** Makes the missing briefs, newest first: of all sessions, or of those that a start is likely to need. */
export async function prepareBriefs(
  app: App,
  which: "all" | "likely",
  onProgress?: (done: number, total: number) => void | Promise<void>,
): Promise<void> {
  const sessions = sessionsWithoutBrief(
    app.db,
    `${BUILD} `,
    which === "all" ? Number.MAX_SAFE_INTEGER : LIKELY_SESSIONS,
  );
  for (const [index, session] of sessions.entries()) {
    await briefOf(app, session);
    await onProgress?.(index + 1, sessions.length);
  }
}
