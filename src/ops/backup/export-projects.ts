import { GLOBAL_OWNER } from "../../base/passage";
import { ownMemoryIds } from "../../store/backup-marks";
import { sessionsIn } from "../../store/erasure";
import { waitForLock } from "../../store/lock";
import type { KnownProject } from "../../store/projects";
import { type App, appAt } from "../app";
import { sendBarred } from "./barred";
import { type Exchange, openExchange, problemsOf, rememberExchange } from "./exchange";
import { clearSession, exportSession } from "./export-sessions";
import { addJson, foldersIn, openOrCreateFolder, removeFile } from "./folder";
import { clearMemory, exportMemory } from "./memory-files";
import { emptyRecord } from "./memory-record";
import { describeProject, projectFor } from "./project-keys";
import { sessionFolder } from "./session-parts";

export interface ProjectsExported {
  folder: string;
  /** The names of those that were in scope and hold something. */
  projects: string[];
  /** What the folder gained. */
  sessions: number;
  turns: number;
  memories: number;
  /** What was taken out of it, because it has been forgotten. */
  clearedTurns: number;
  clearedMemories: number;
  /** Another machine has forgotten something that this one may still hold. */
  importDue: boolean;
  problems: string[];
}

/** Writes this project, or `all`, with the global memories. What is barred goes from the whole folder. */
export async function exportProjects(here: App, path: string, all: boolean): Promise<ProjectsExported> {
  const currentId = all ? undefined : here.project.rowId;
  // The patterns of the repository that we stand in must not reach the others' files.
  const app = appAt(here, here.paths.home);
  using _lock = await waitForLock(app.paths, "backup-folder");
  const exchange = openExchange(app, openOrCreateFolder(here.cwd, path));
  const { folder, atlas, barred } = exchange;
  rememberExchange(exchange);
  sendBarred(folder, barred);

  const projects = atlas.projects.filter(({ rowId }) => all || rowId === currentId);
  const inUse = new Set<string>();
  const use = (projectId: string): void => {
    if (!inUse.has(projectId)) describeOnce(exchange, projectId);
    inUse.add(projectId);
  };
  const counts = { ...writeSessions(exchange, projects, use), ...writeMemories(exchange, projects, use) };
  // Its name and address go with the last thing that the folder held of it.
  if (counts.clearedTurns + counts.clearedMemories > 0 && folder.problems.size === 0)
    for (const [file, { id }] of atlas.files) if (!inUse.has(id)) removeFile(folder, file);

  const held = new Set([...inUse].map((id) => projectFor(atlas, id)));
  return {
    folder: folder.root,
    projects: projects.filter((project) => held.has(project)).map(({ name }) => name),
    ...counts,
    importDue: barred.incoming.ids.length + barred.incoming.holds.length > 0,
    problems: problemsOf(exchange),
  };
}

function writeSessions(
  exchange: Exchange,
  projects: readonly KnownProject[],
  use: (projectId: string) => void,
): Pick<ProjectsExported, "sessions" | "turns" | "clearedTurns"> {
  const counts = { sessions: 0, turns: 0, clearedTurns: 0 };
  const own = new Map(
    projects.flatMap((project) =>
      sessionsIn(exchange.app.db, project.rowId)
        .filter((session) => session.lastTurnId > 0)
        .map((session) => [sessionFolder(session.id), { session, project }] as const),
    ),
  );
  for (const subfolder of new Set([...foldersIn(exchange.folder, "sessions"), ...own.keys()])) {
    const held = clearSession(exchange, subfolder);
    const { session, project } = own.get(subfolder) ?? {};
    const added = session && project ? exportSession(exchange, session, project.id, held) : 0;
    for (const header of held.headers) use(header.project);
    counts.clearedTurns += held.cleared;
    counts.turns += added;
    if (added > 0) counts.sessions++;
  }
  return counts;
}

function writeMemories(
  exchange: Exchange,
  projects: readonly KnownProject[],
  use: (projectId: string) => void,
): Pick<ProjectsExported, "memories" | "clearedMemories"> {
  const counts = { memories: 0, clearedMemories: 0 };
  const own = new Set(
    [undefined, ...projects].flatMap((project) =>
      ownMemoryIds(exchange.app.db, project?.rowId ?? GLOBAL_OWNER).map((id) => `memories/${id}`),
    ),
  );
  const present = new Set(foldersIn(exchange.folder, "memories"));
  for (const subfolder of new Set([...present, ...own])) {
    const empty = emptyRecord(subfolder.slice("memories/".length));
    const held = present.has(subfolder) ? clearMemory(exchange, subfolder) : empty;
    if (!held) counts.clearedMemories++;
    const added = own.has(subfolder) ? exportMemory(exchange, held ?? empty) : undefined;
    if (added) counts.memories++;
    for (const record of [held, added]) if (record?.fields.owner) use(String(record.fields.owner[1]));
  }
  return counts;
}

/** The id may be another machine's, which came by way of another folder. */
function describeOnce({ folder, atlas }: Exchange, projectId: string): void {
  const project = projectFor(atlas, projectId);
  if (!project) return;
  const described = { ...describeProject(project), id: projectId };
  const isThere = [...atlas.files.values()].some(
    ({ id, keys }) =>
      id === projectId && (project.id !== id || described.keys.every((key) => keys.includes(key))),
  );
  if (!isThere) atlas.files.set(addJson(folder, "projects", described), described);
}
