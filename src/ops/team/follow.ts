/** Notices that a checkout's files have changed. While none has, it reads no file and loads no parser. */
import { UserError } from "../../base/errors";
import { LIMITS } from "../../base/limits";
import { readHead, type Repository } from "../../git/repository";
import { write } from "../../store/database";
import { projectAt } from "../../store/projects";
import {
  allSharing,
  hasOwnAway,
  saveSharing,
  sharingIn,
  type TeamProblem,
  tiesIn,
  UNREAD,
} from "../../store/team";
import { type App, appAt } from "../app";
import { activeHold } from "../privacy/holds";
import { lookAtFolder, type TeamFolder } from "./folder";

/** As much as a hook reads before it answers. More is left to catch up. */
const HOOK_FILES = 100;
const HOOK_BYTES = 128 * 1024;
const HOOK_GIT_MS = 100;
const GIT_MS = 5000;

export interface Followed {
  /** False when the store was in step already. */
  changed: boolean;
  problems: TeamProblem[];
}

/** Gives nothing where sharing is off. */
export function followCheckout(here: App, inHook: boolean): Followed | undefined {
  const { db } = here;
  const { repository } = here.place;
  // Not the app's project: a session keeps that when its agent walks into another repository.
  const project = repository && projectAt(db, repository.root);
  if (!project || project.stamp !== repository.stamp || here.mode !== "on") return undefined;
  const sharing = sharingIn(db, project.rowId);
  if (!sharing) return undefined;
  const { worktree } = repository;
  const seen = lookAtFolder(worktree);
  if (stampOf(here, project.rowId, repository, seen) === sharing.stamp)
    return { changed: false, problems: sharing.problems };

  const app = appAt(here, worktree, project);
  if (activeHold(app)?.reason === "exclude") return undefined;
  return write(db, () => {
    // Looked at again, because another process may have written while this one waited.
    const [current, folder] = [sharingIn(db, project.rowId), lookAtFolder(worktree)];
    if (!current) return undefined;
    if (inHook && isTooMuch(app, folder)) {
      saveSharing(db, { ...current, worktree, stamp: UNREAD });
      return { changed: true, problems: [] };
    }
    const { takeIn } = require("./take-in") as typeof import("./take-in");
    const { problems, finished } = takeIn(app, folder, inHook ? HOOK_GIT_MS : GIT_MS);
    const stamp = inHook && !finished ? UNREAD : stampOf(app, project.rowId, repository, folder);
    saveSharing(db, { ...current, worktree, problems, stamp });
    return { changed: true, problems };
  });
}

/** Reads what hooks have left, in the checkout where each left it. */
export function finishFollowing(app: App): void {
  for (const { worktree } of allSharing(app.db).filter(({ stamp }) => stamp === UNREAD)) {
    try {
      followCheckout(appAt(app, worktree), false);
    } catch (error) {
      // One repository's broken settings, which its own hooks report, must not hold up the others.
      if (!(error instanceof UserError)) throw error;
    }
  }
}

function stampOf({ db }: App, projectRowId: number, repository: Repository, folder: TeamFolder): string {
  // Whether a missing file of the user's own was deleted depends on the commit.
  const commit = hasOwnAway(db, projectRowId) ? readHead(repository).commit : undefined;
  return Bun.hash(JSON.stringify([folder.path, folder.fault, [...folder.files], commit])).toString(36);
}

function isTooMuch(app: App, folder: TeamFolder): boolean {
  const ties = tiesIn(app.db, app.project.rowId).filter(({ presence }) => presence !== "removed");
  const stamps = new Map(ties.map(({ name, stamp }) => [name, stamp]));
  const unread = [...folder.files].flatMap(([name, { stamp, sizeBytes }]) =>
    stamps.get(name) === stamp || sizeBytes > LIMITS.noteBytes ? [] : sizeBytes,
  );
  const gone = ties.filter(({ name, presence }) => presence === "present" && !folder.files.has(name));
  return (
    unread.length + gone.length > HOOK_FILES || unread.reduce((sum, bytes) => sum + bytes, 0) > HOOK_BYTES
  );
}
