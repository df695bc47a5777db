import type { Database } from "bun:sqlite";
import { existsSync } from "node:fs";
import { basename } from "node:path";

import type { Fingerprint, Project } from "../../base/project";
import { readFingerprint } from "../../git/fingerprint";
import { write } from "../../store/database";
import {
  addProjectFolder,
  allProjects,
  insertProject,
  type KnownProject,
  placeSessions,
  projectAt,
  projectFolders,
  updateProject,
} from "../../store/projects";
import { locate, type Place } from "./locate";

/** The project that a place belongs to. Git runs only the first time a repository is seen at a path. */
export function resolveProject(db: Database, place: Place): Project {
  const known = knownProject(db, place);
  if (known) return known;
  const fingerprint = place.repository ? readFingerprint(place.repository) : {};
  return write(db, () => {
    const project =
      knownProject(db, place) ?? recognise(db, place, fingerprint) ?? create(db, place, fingerprint);
    // A worktree is recorded too, so that its sessions find their project after it is removed.
    for (const path of [place.root, place.folder])
      addProjectFolder(db, project, path, place.repository?.stamp);
    return project;
  });
}

/** A repository may have had no commit or remote when it was first seen. */
export function completeFingerprint(db: Database, project: KnownProject): void {
  if (project.rootCommit && project.remote) return;
  const place = locate(project.root);
  if (!place.repository || knownProject(db, place)?.rowId !== project.rowId) return;
  const { rootCommit = project.rootCommit, remote = project.remote } = readFingerprint(place.repository);
  write(db, () => updateProject(db, { ...project, rootCommit, remote }));
}

function isSameRepository(one: Fingerprint, other: Fingerprint): boolean {
  return Boolean(
    one.rootCommit && one.remote && one.rootCommit === other.rootCommit && one.remote === other.remote,
  );
}

function knownProject(db: Database, place: Place): Project | undefined {
  for (const path of place.vanished) {
    const project = projectAt(db, path);
    if (project && (project.stamp || path === place.vanished[0])) return project;
  }
  const project = projectAt(db, place.folder);
  return project && (!place.repository || project.stamp === place.repository.stamp) ? project : undefined;
}

function recognise(db: Database, place: Place, fingerprint: Fingerprint): Project | undefined {
  const atRoot = projectAt(db, place.root);
  const replaced =
    atRoot?.rootCommit && fingerprint.rootCommit && atRoot.stamp !== place.repository?.stamp
      ? atRoot.rootCommit !== fingerprint.rootCommit &&
        !(atRoot.remote && atRoot.remote === fingerprint.remote)
      : false;
  const moved = (project: KnownProject): boolean =>
    Boolean(project.rootCommit) &&
    project.rootCommit === fingerprint.rootCommit &&
    project.remote === fingerprint.remote &&
    !existsSync(project.root);
  const project =
    (replaced ? undefined : atRoot) ??
    allProjects(db).find((other) => isSameRepository(other, fingerprint) || moved(other));
  if (!project) return undefined;
  const current: KnownProject = {
    ...project,
    root: existsSync(project.root) ? project.root : place.root,
    rootCommit: project.rootCommit ?? fingerprint.rootCommit,
    remote: project.remote ?? fingerprint.remote,
  };
  updateProject(db, current);
  // It came from a backup, and this is its first clone here.
  if (projectFolders(db, project).length === 0) placeSessions(db, project, place.folder);
  return current;
}

function create(db: Database, place: Place, fingerprint: Fingerprint): Project {
  const name = basename(place.root) || place.root;
  return insertProject(db, { id: crypto.randomUUID(), name, root: place.root, ...fingerprint });
}
