import { UserError } from "../../base/errors";
import { moveProjectKeys } from "../../store/backup-marks";
import { dropBriefs } from "../../store/briefs";
import { write } from "../../store/database";
import { moveShelf } from "../../store/passages";
import { deleteProject, moveProject } from "../../store/projects";
import { sharingIn } from "../../store/team";
import type { App } from "../app";
import { moveMemories } from "../memories/upkeep";
import { activeHold } from "../privacy/holds";

/** Gives `into` all that `from` has. Its vectors follow at the next catch up. */
export function mergeProjects(from: App, into: App): void {
  const { db } = into;
  const [goes, stays] = [from.project, into.project];
  if (goes.rowId === stays.rowId) {
    throw new UserError(`Both names mean the project ${stays.name}.`, {
      remedy: "`keepsake projects` lists them.",
    });
  }
  const held = [from, into].find(activeHold);
  if (held) {
    throw new UserError(`${held.project.name} is paused or excluded, which would spread to the other.`, {
      remedy: "End that first, with `keepsake unpause` or `keepsake projects include`.",
    });
  }
  if (sharingIn(db, goes.rowId)) {
    throw new UserError(`Team memory is on in ${goes.name}, and follows that repository.`, {
      remedy: "Run `keepsake team off` there first.",
    });
  }
  write(db, () => {
    moveShelf(db, { kind: "sessions", ownerId: goes.rowId }, { kind: "sessions", ownerId: stays.rowId });
    moveMemories(db, goes.rowId, stays.rowId);
    moveProject(db, goes, stays);
    moveProjectKeys(db, goes.id, stays.id);
    deleteProject(db, goes);
    dropBriefs(db);
  });
}
