import { loadPassages } from "../../store/passages";
import { allProjects } from "../../store/projects";
import { type App, appAt } from "../app";
import { noteShelves } from "../notes/refresh";
import { show, ShowInput } from "./show";

/** Where a hit stands in its source. `text` is for a note in a folder that no known project uses. */
export type HitPlace =
  | { kind: "session"; id: string; turnId?: number }
  | { kind: "memory"; id: string }
  | { kind: "note"; path: string; heading?: string; projectId?: string; text: string };

export async function placeOfHit(app: App, id: string): Promise<HitPlace> {
  const shown = await show(app, ShowInput.parse({ id, around: 0, all: true }));
  if (shown.kind === "memory") return { kind: "memory", id: shown.memory.id };
  const [passage] = /^p\d+$/i.test(id) ? loadPassages(app.db, [Number(id.slice(1))]) : [];
  if (shown.kind !== "note") return { kind: "session", id: shown.session, turnId: passage?.turnId };
  const projectId = passage ? await projectUsing(app, passage.shelf.ownerId) : app.project.id;
  return { ...shown, projectId };
}

async function projectUsing(app: App, folderId: number): Promise<string | undefined> {
  const uses = async (there: App): Promise<boolean> =>
    (await noteShelves(there)).some((shelf) => shelf.ownerId === folderId);
  if (await uses(app)) return app.project.id;
  for (const project of allProjects(app.db)) {
    if (await uses(appAt(app, project.root, project))) return project.id;
  }
  return undefined;
}
