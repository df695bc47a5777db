/** Where an import puts what belongs to each of the folder's projects. */
import type { Project } from "../../base/project";
import { appAt } from "../app";
import { activeHold } from "../privacy/holds";
import type { Exchange } from "./exchange";
import { describedProject, projectFor, restoreProject } from "./project-keys";

/** Every `projectId` is one that the folder uses. */
export class Landing {
  /** The names of the projects that are new to this machine. */
  readonly restored: Set<string> = new Set();
  /** The names of those that are excluded here, and so are left out. */
  readonly excluded: Set<string> = new Set();
  private readonly admitted = new Map<string, boolean>();

  constructor(
    private readonly exchange: Exchange,
    readonly dryRun: boolean,
  ) {}

  admits(projectId: string): boolean {
    if (!this.admitted.has(projectId)) this.admitted.set(projectId, this.judge(projectId));
    return this.admitted.get(projectId)!;
  }

  knownProject(projectId: string): Project | undefined {
    return projectFor(this.exchange.atlas, projectId);
  }

  /** Adds the project if need be, except in a dry run. */
  projectFor(projectId: string): Project | undefined {
    const { app, atlas } = this.exchange;
    const known = this.knownProject(projectId);
    if (known) return known;
    const described = describedProject(atlas, projectId)!;
    this.restored.add(described.name);
    return this.dryRun ? undefined : restoreProject(app, atlas, described);
  }

  private judge(projectId: string): boolean {
    const { app, atlas, folder } = this.exchange;
    const project = this.knownProject(projectId);
    if (project && activeHold(appAt(app, project.root, project))?.reason === "exclude") {
      this.excluded.add(project.name);
      return false;
    }
    if (project || describedProject(atlas, projectId)) return true;
    folder.problems.set(
      "projects",
      "lacks a project's description, so what belongs to it was left for next time",
    );
    return false;
  }
}
