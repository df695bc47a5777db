import type { Project } from "../../base/project";
import type { Turn } from "../../base/turn";
import { copiedTurns } from "../../store/backup-marks";
import { write } from "../../store/database";
import { readLedger } from "../../store/ledger";
import { projectByRowId } from "../../store/projects";
import { sessionById } from "../../store/sessions";
import { turnByKey } from "../../store/turns";
import { type App, appAt } from "../app";
import { recount } from "../privacy/forget";
import { holdsOn } from "../privacy/holds";
import { beginScrub } from "../privacy/scrub";
import { storeTurns } from "../sessions/store-turns";
import { holdsFor, TurnSieve } from "./barred";
import type { Exchange } from "./exchange";
import { foldersIn } from "./folder";
import type { PartHeader } from "./format";
import type { Landing } from "./landing";
import { readParts, sessionFolder } from "./session-parts";

export interface SessionsImported {
  /** Those that are new or have gained turns. */
  sessions: number;
  turns: number;
}

/** Each part commits by itself, and one that is already stored changes nothing. */
export function importSessions(exchange: Exchange, landing: Landing): SessionsImported {
  const total: SessionsImported = { sessions: 0, turns: 0 };
  const begun = new Set<string>();
  const visit = (subfolder: string): void => {
    if (begun.has(subfolder)) return;
    begun.add(subfolder);
    const turns = importSession(exchange, landing, subfolder, visit);
    total.turns += turns;
    if (turns > 0) total.sessions++;
  };
  for (const subfolder of foldersIn(exchange.folder, "sessions")) visit(subfolder);
  return total;
}

function importSession(
  exchange: Exchange,
  landing: Landing,
  subfolder: string,
  visit: (subfolder: string) => void,
): number {
  const { app, folder, barred } = exchange;
  const headers: PartHeader[] = [];
  const counted = new Set<string>();
  let sieve: TurnSieve | undefined;
  let lastNumber = 0;
  for (const { number, header, turns } of readParts(folder, subfolder)) {
    if (barred.ids.has(header.session)) return 0;
    if (number > lastNumber + 1) {
      folder.problems.set(
        subfolder,
        `lacks part ${lastNumber + 1}, so the later ones were left for next time`,
      );
      break;
    }
    lastNumber = number;
    if (!landing.admits(header.project)) return 0;
    for (const origin of header.forkOf ?? []) visit(sessionFolder(origin));
    headers.push(header);
    sieve ??= sieveFor(exchange, landing, header);
    const lacking = lackingOf(app, header.session, turns.filter(sieve.passes, sieve));
    for (const { key } of lacking) counted.add(key);
    if (lacking.length === 0) continue;
    const known = sessionById(app.db, header.session);
    // A session that is already here keeps its project.
    const project = known ? projectByRowId(app.db, known.projectRowId) : landing.projectFor(header.project);
    if (landing.dryRun) continue;
    const there = appAtRoot(app, project!);
    const { session: sessionId, agent, scripted } = header;
    write(app.db, () => storeTurns(there, { sessionId, agent, scripted, turns: lacking }));
  }
  if (sieve && !landing.dryRun) settle(app, headers, sieve.withheld, counted.size > 0);
  return counted.size;
}

/** This machine's exclusions and open pauses count too. */
function sieveFor({ app, atlas, barred }: Exchange, landing: Landing, header: PartHeader): TurnSieve {
  const project = landing.knownProject(header.project);
  const own = project
    ? holdsOn(appAt(app, project.root, project), readLedger(app.paths), header.session)
    : [];
  return new TurnSieve(barred.ids, [...own, ...holdsFor(barred.holds, atlas, header.project)]);
}

function lackingOf({ db }: App, sessionId: string, turns: readonly Turn[]): Turn[] {
  const session = sessionById(db, sessionId);
  if (!session) return [...turns];
  const copied = copiedTurns(db, session.rowId);
  return turns.filter(({ key, kind }) => {
    const stored = turnByKey(db, key);
    if (kind === "summary" && session.withheld) return false;
    return !stored || (stored.sessionRowId !== session.rowId && !copied.has(stored.id));
  });
}

function appAtRoot(app: App, project: Project): App {
  const there = appAt(app, project.root, project);
  // Where its root is missing, `locate` would give a repository that happens to lie above it.
  const place = { folder: project.root, root: project.root, vanished: [] };
  return Object.create(there, { place: { value: place } }) as App;
}

/** A title that the folder has never seen is newer than its own, unless the folder also had newer turns. */
function settle(app: App, headers: readonly PartHeader[], lostTurns: boolean, grew: boolean): void {
  const last = headers.at(-1)!;
  const withheld = headers.some((header) => header.withheld);
  // It would sum up the turns that were kept out, too.
  const title = lostTurns ? undefined : headers.findLast((header) => header.title)?.title;
  const session = sessionById(app.db, last.session);
  if (!session || session.withheld) return;
  const retitle =
    title !== session.title && (grew || headers.some((header) => header.title === session.title));
  if (!withheld && !(title && retitle)) return;
  const there = appAtRoot(app, projectByRowId(app.db, session.projectRowId));
  write(app.db, () => {
    const current = sessionById(app.db, last.session);
    if (!current) return;
    if (!withheld)
      return void storeTurns(there, { sessionId: last.session, agent: last.agent, turns: [], title });
    // The agent's title may be the very thing that was forgotten.
    recount(app, current);
    if (sessionById(app.db, last.session)!.title !== current.title) beginScrub(app);
  });
}
