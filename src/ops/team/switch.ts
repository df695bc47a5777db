/** The user's consent for one repository. It lives in the store, where no repository's file can give it. */
import { UserError } from "../../base/errors";
import { write } from "../../store/database";
import { endSharing, saveSharing, sharingIn, tiesIn, UNREAD } from "../../store/team";
import { type App, requireWritable } from "../app";
import { activeHold } from "../privacy/holds";
import { refreshTeam } from "./refresh";
import { withdraw } from "./take-in";

export function turnOn(app: App): void {
  requireWritable(app);
  if (!app.place.repository) {
    throw new UserError("Team memory rides on git, and this folder is in no repository.", {
      remedy: "Run it in a clone, or start one with `git init`.",
    });
  }
  if (activeHold(app)?.reason === "exclude") {
    throw new UserError(`${app.project.name} is excluded, so nothing of it is stored.`, {
      remedy: "End that first, with `keepsake projects include` or in your settings.",
    });
  }
  const sharing = {
    projectRowId: app.project.rowId,
    worktree: app.place.folder,
    stamp: UNREAD,
    problems: [],
  };
  write(app.db, () => saveSharing(app.db, sharing));
  refreshTeam(app);
}

/** False when it was not on. */
export function turnOff(app: App): boolean {
  requireWritable(app);
  const { rowId } = app.project;
  return write(app.db, () => {
    if (!sharingIn(app.db, rowId)) return false;
    const theirs = tiesIn(app.db, rowId).filter(({ mine, presence }) => !mine && presence !== "removed");
    withdraw(app, theirs, () => true);
    endSharing(app.db, rowId);
    return true;
  });
}
