/** What a session is told of earlier work when it starts. */
import { formatAge, MINUTE_MS } from "../../base/dates";
import type { StartSource } from "../../base/hook-event";
import type { Offer } from "../../base/offer";
import { shortSessionId } from "../../base/short-id";
import type { Session } from "../../base/turn";
import { oneLine } from "../../base/wording";
import { listNames } from "../../brief/names";
import { readHead } from "../../git/repository";
import {
  clearedSessions,
  lastEditedFiles,
  realSessions,
  sessionsToResume,
  unendedSessions,
} from "../../store/session-lists";
import { sessionById } from "../../store/sessions";
import type { App } from "../app";
import { checkSession } from "../injections/drift";
import { briefOf, briefText, describeSession, INCOMPLETE } from "./brief";
import { describeHead } from "./git-state";
import { isRunning, MAX_SILENCE_MS } from "./running";
import { savedContextOffer } from "./saved-context";

/** With its instruction and the fence, a card stays within 2,000 characters. */
const CARD_CHARS = 1680;
const SINCE_CHARS = 200;
const RESTORE_CHARS = 2400;
const EARLIER_SESSIONS = 3;
const RUNNING_SESSIONS = 2;
const JUST_CLEARED_MS = 5 * MINUTE_MS;

const HOW_TO_OPEN =
  "For a full brief, pass a session id to keepsake's `show` tool, or run `keepsake brief ID`.";
const MAY_BE_NEW = "The user may be starting a new job: use this only if their request bears on it.";
const ASK_FIRST =
  'Before you use any of this, ask the user "Resume from saved context?" and wait. If they decline, ignore it.';

export async function resumeOffers(app: App, sessionId: string, source: StartSource): Promise<Offer[]> {
  const { resume } = app.settings;
  // A resumed or forked conversation has its own past in its context.
  if (resume === "off" || source === "resume" || source === "fork") return [];
  if (source === "compact") return restoreOffers(app, sessionId);

  const head = app.place.repository ? readHead(app.place.repository) : {};
  const running = unendedSessions(app.db, app.project.rowId, Date.now() - MAX_SILENCE_MS).filter(
    (session) => session.id !== sessionId && isRunning(session),
  );
  const taken = new Set([sessionId, ...running.map(({ id }) => id)]);
  const clearedSinceMs = source === "clear" ? Date.now() - JUST_CLEARED_MS : undefined;
  const standpoint = {
    projectRowId: app.project.rowId,
    folder: app.place.folder,
    branch: head.branch,
    clearedSinceMs,
  };
  const last = sessionsToResume(app.db, standpoint, taken.size + 1).find(({ id }) => !taken.has(id));
  // One that was just cleared gets its line even if it was slight.
  const cleared = clearedSinceMs ? clearedSessions(app.db, standpoint.projectRowId, clearedSinceMs) : [];
  const recent = [...cleared, ...realSessions(app.db, app.project.rowId, taken.size + 1 + EARLIER_SESSIONS)];
  const earlier = [...new Map(recent.map((session) => [session.id, session])).values()]
    .filter(({ id }) => !taken.has(id) && id !== last?.id)
    .slice(0, EARLIER_SESSIONS);
  const elsewhere = running
    .filter(({ scripted, editCount }) => !scripted || editCount > 0)
    .slice(0, RUNNING_SESSIONS);

  const full = last && resume === "full" ? await briefOffer(app, last, 'resume = "full"') : undefined;
  const card = await cardOffer(app, {
    last: full ? undefined : last,
    earlier,
    elsewhere,
    git: last && describeHead(last, head),
  });
  const offers = [full, card, savedContextOffer(app)].filter((offer) => offer !== undefined);
  if (resume === "ask" && offers[0]) offers[0].instruction = `${ASK_FIRST} ${HOW_TO_OPEN}`;
  return offers;
}

/** A session's whole brief, for a start or for a prompt that carries it on. */
export async function briefOffer(app: App, session: Session, reason: string): Promise<Offer> {
  return {
    kind: "brief",
    text: await briefText(app, session),
    instruction: "This is where earlier work stopped. Check it against the repository before you rely on it.",
    keys: [`brief:${session.id}`],
    reason,
    summary: `brief of "${oneLine(session.title ?? session.id, 50)}"`,
  };
}

interface Card {
  last?: Session;
  earlier: Session[];
  elsewhere: Session[];
  git?: string;
}

async function cardOffer(app: App, { last, earlier, elsewhere, git }: Card): Promise<Offer | undefined> {
  const first = last ?? elsewhere[0] ?? earlier[0];
  if (!first) return undefined;
  const brief = last && (await briefOf(app, last));
  const lines = last && brief ? [`Last session ${describeSession(last, ageOf(last))}`, brief.gist] : [];
  if (last?.withheld) lines.push(INCOMPLETE);
  if (last && git) lines.push(`Git: ${git}`);
  const since = last && brief && checkSession(app, last, brief.files);
  if (since) lines.push(oneLine(since, SINCE_CHARS));
  const keys = last ? [`card:${last.id}`] : [];

  let leftChars = CARD_CHARS - lines.join("\n").length;
  const addLine = (line: string, key: string): void => {
    if (line.length >= leftChars) return;
    leftChars -= line.length + 1;
    lines.push(line);
    keys.push(key);
  };
  for (const session of elsewhere) {
    const files = lastEditedFiles(app.db, session.rowId, 20);
    const editing = files.length > 0 ? `; it has changed ${listNames(files, 80)}` : "";
    addLine(
      `Running elsewhere, not yours to continue: ${mention(session)}${editing}`,
      `running:${session.id}`,
    );
  }
  for (const session of earlier) addLine(`Earlier: ${mention(session)}`, `card:${session.id}`);

  const age = ageOf(first);
  return {
    kind: "card",
    text: lines.join("\n"),
    instruction: `${MAY_BE_NEW} ${HOW_TO_OPEN}`,
    keys,
    reason: last
      ? `the last session here was ${shortSessionId(last.id)}, ${age}`
      : "the project has other sessions",
    summary: last
      ? `last session "${oneLine(last.title ?? last.id, 50)}", ${age}`
      : "other sessions of this project",
  };
}

/** A local date would have the start hook load time zone data. */
function ageOf(session: Session): string {
  return formatAge(session.activeAtMs, Date.now());
}

function mention(session: Session): string {
  const { id, branch, title } = session;
  return `${shortSessionId(id)} (${ageOf(session)}${branch ? `, ${oneLine(branch, 24)}` : ""}) ${oneLine(title ?? "", 64)}`.trim();
}

async function restoreOffers(app: App, sessionId: string): Promise<Offer[]> {
  const session = sessionById(app.db, sessionId);
  if (!session?.lastTurnId) return [];
  const { renderBearings } = await import("../../brief/excerpts");
  const bearings = renderBearings(await briefOf(app, session), RESTORE_CHARS);
  if (!bearings) return [];
  return [
    {
      kind: "restore",
      text: `This session, ${describeSession(session)}\n${bearings}`,
      instruction:
        "This is from your own session before it was compacted. The user's latest words take precedence.",
      keys: [`restore:${session.id}:${session.lastTurnId}`],
      reason: "the context was compacted",
      summary: "this session's goal, instructions and open work",
    },
  ];
}
