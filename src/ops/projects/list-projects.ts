import type { Project } from "../../base/project";
import { allProjects, projectCounts, projectFolders } from "../../store/projects";
import { type App, appAt } from "../app";
import { activeHold } from "../privacy/holds";

export interface ProjectSummary extends Project {
  folders: string[];
  sessions: number;
  memories: number;
  activeAtMs?: number;
  current: boolean;
  state: "recording" | "paused" | "excluded" | "settings broken";
}

/** Most recently active first. A folder in which nothing was ever stored is left out. */
export function listProjects(app: App): ProjectSummary[] {
  const currentRowId = app.project.rowId;
  return allProjects(app.db)
    .map(({ rowId, id, name, root }): ProjectSummary => {
      const project = { rowId, id, name, root };
      return {
        ...project,
        folders: projectFolders(app.db, project),
        ...projectCounts(app.db, project),
        current: rowId === currentRowId,
        state: stateOf(app, project),
      };
    })
    .filter((project) => project.sessions + project.memories > 0 || project.state !== "recording")
    .sort((a, b) => (b.activeAtMs ?? 0) - (a.activeAtMs ?? 0));
}

function stateOf(app: App, project: Project): ProjectSummary["state"] {
  let there: App;
  try {
    there = appAt(app, project.root, project);
  } catch {
    return "settings broken";
  }
  const hold = activeHold(there);
  if (!hold) return "recording";
  return hold.reason === "pause" ? "paused" : "excluded";
}
