import { existsSync } from "node:fs";
import { resolve } from "node:path";

import { UserError } from "../../base/errors";
import { nearestName } from "../../base/nearest";
import { allProjects, projectAt } from "../../store/projects";
import { type App, appAt } from "../app";

const SHORTEST_ID_PREFIX = 4;

/** The app of the project that a name, folder or id stands for; of the current one without any. */
export function appOfProject(app: App, named: string | undefined): App {
  if (!named) return app;
  const projects = allProjects(app.db);
  const byName = projects.filter((project) => project.name === named);
  const found =
    byName.length > 0
      ? byName
      : projects.filter((project) => named.length >= SHORTEST_ID_PREFIX && project.id.startsWith(named));
  if (found.length > 1) {
    throw new UserError(`More than one project goes by "${named}".`, {
      remedy: `Name its folder: ${found.map((project) => project.root).join(", ")}.`,
    });
  }
  const folder = resolve(app.cwd, named);
  if (found[0]) return appAt(app, found[0].root, found[0]);
  // A subfolder of this project must not pass for a project that has the same name.
  const isPath = named.startsWith(".") || /[\\/]/.test(named);
  if (projectAt(app.db, folder) || (isPath && existsSync(folder))) return appAt(app, folder);

  const nearest = nearestName(
    named,
    projects.map((project) => project.name),
  );
  throw new UserError(`There is no project "${named}".`, {
    remedy: nearest ? `Did you mean \`${nearest}\`?` : "`keepsake projects` lists them.",
  });
}
