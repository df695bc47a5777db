import { GLOBAL_OWNER } from "../../base/passage";
import { projectByRowId } from "../../store/projects";
import { type App, appAt } from "../app";

/** The app of the project that a session or memory belongs to, whose settings and secret patterns then apply. */
export function appOfOwner(app: App, ownerId: number): App {
  if (ownerId === GLOBAL_OWNER || ownerId === app.project.rowId) return app;
  const project = projectByRowId(app.db, ownerId);
  return appAt(app, project.root, project);
}
