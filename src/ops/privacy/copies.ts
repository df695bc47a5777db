/** The copies outside the store. `forget` names them and leaves them, because other people and machines write there too. */
import { existsSync } from "node:fs";
import { join } from "node:path";

import type { Memory } from "../../base/memory";
import { exportFolders } from "../../store/export-folders";
import { projectByRowId } from "../../store/projects";
import { sharingIn, tieOf } from "../../store/team";
import type { App } from "../app";
import { sessionFolder } from "../backup/session-parts";
import { readMemoryFolder } from "../memories/folder";
import { lookAtFolder } from "../team/folder";
import type { ForgetPlan } from "./plan-forget";

/** Call it before anything is erased. Each comes with what clears it. */
export function copiesOf(app: App, plan: ForgetPlan): string[] {
  return [...teamFiles(app, plan.memories), ...markdownFiles(app, plan.memories), ...backups(app, plan)];
}

function teamFiles({ db }: App, memories: readonly Memory[]): string[] {
  const tied = memories.filter(({ team, rowId }) => team && tieOf(db, rowId));
  return [...Map.groupBy(tied, ({ ownerId }) => ownerId)].flatMap(([ownerId, own]) => {
    const { path } = lookAtFolder(sharingIn(db, ownerId)?.worktree ?? projectByRowId(db, ownerId).root);
    return own.map(
      ({ rowId }) =>
        `${join(path, tieOf(db, rowId)!.name)} (the team's: \`git rm\` it, and mind git's history)`,
    );
  });
}

function markdownFiles({ db }: App, memories: readonly Memory[]): string[] {
  const ids = new Set<string | undefined>(memories.map(({ id }) => id));
  return (ids.size > 0 ? exportFolders(db, "markdown") : []).flatMap((folder) => {
    try {
      const { saved } = readMemoryFolder(folder);
      return saved.flatMap(({ name, file }) =>
        ids.has(file.id) ? `${join(folder, name)} (an export: delete it)` : [],
      );
    } catch {
      return `${folder} (an export that is gone or out of reach)`;
    }
  });
}

/** One that is not there may be on a disk that is unplugged. */
function backups({ db }: App, { sessions, memories }: ForgetPlan): string[] {
  const subfolders = [
    ...sessions.map(({ session }) => sessionFolder(session.id)),
    ...memories.map(({ id }) => `memories/${id}`),
  ];
  return exportFolders(db, "backup")
    .filter((root) => !existsSync(root) || subfolders.some((subfolder) => existsSync(join(root, subfolder))))
    .map((root) => `${root} (a backup: the next \`keepsake export --projects\` to it clears it)`);
}
