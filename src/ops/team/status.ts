import { isSameText, type Memory, shortId } from "../../base/memory";
import { oneLine } from "../../base/wording";
import { askGit } from "../../git/run";
import { memoryByRowId } from "../../store/memories";
import { changedMemories } from "../../store/memory-changes";
import { versionsOf } from "../../store/memory-versions";
import { isSharingAnywhere, sharingIn, type TeamProblem, tieOf, tiesIn } from "../../store/team";
import type { App } from "../app";
import { lookAtFolder, pathInRepository } from "./folder";
import { isEditedHere } from "./write-out";

type State = "shared" | "edited here" | "hidden here" | "unshared here" | "not in this checkout";

export interface TeamStatus {
  on: boolean;
  /** From the top of the repository. */
  folder: string;
  files: number;
  memories: { id: string; title: string; file: string; mine: boolean; state: State }[];
  problems: TeamProblem[];
}

export function teamStatus(app: App): TeamStatus {
  const folder = lookAtFolder(app.place.folder);
  const sharing = sharingIn(app.db, app.project.rowId);
  const found = { folder: pathInRepository(folder), files: folder.files.size };
  if (!sharing) return { on: false, ...found, memories: [], problems: [] };
  const memories = tiesIn(app.db, app.project.rowId).flatMap((tie) => {
    const memory = memoryByRowId(app.db, tie.memoryRowId)!;
    const state = sharedState(app, memory);
    return state ? { id: memory.id, title: memory.title, file: tie.name, mine: tie.mine, state } : [];
  });
  const isIgnored = askGit(folder.worktree, [
    "check-ignore",
    "--",
    `./${pathInRepository(folder, "any.md")}`,
  ]);
  const ignored = isIgnored
    ? [{ path: found.folder, cause: "git ignores it, so nothing would be committed" }]
    : [];
  return { on: true, ...found, memories, problems: [...sharing.problems, ...ignored] };
}

/** What a change such as `c12` means for the team, a line for each shared memory whose text it changed. */
export function teamRemarks(app: App, change: string | undefined): string[] {
  if (!change || !isSharingAnywhere(app.db)) return [];
  return changedMemories(app.db, Number(change.slice(1))).flatMap(({ rowId, before }) => {
    const tie = tieOf(app.db, rowId);
    const memory = memoryByRowId(app.db, rowId)!;
    if (!tie || !before || !memory.team || !sharingIn(app.db, memory.ownerId)) return [];
    const state = sharedState(app, memory);
    if (state === "hidden here" && before.status === "active")
      return `The team still has ${shortId(memory)}. \`keepsake team unshare ${shortId(memory)}\` deletes its file.`;
    const earlier = versionsOf(app.db, rowId).find(({ version }) => version === before.version)!;
    if (isSameText(earlier, memory)) return [];
    return state === "shared"
      ? `It is shared, so commit ${oneLine(tie.name, 100)}.`
      : `Its shared file was not changed. \`keepsake team share ${shortId(memory)}\` writes it.`;
  });
}

/** Nothing for a memory that is neither in the folder nor in use. */
export function sharedState(app: App, memory: Memory): State | undefined {
  const tie = tieOf(app.db, memory.rowId);
  const inUse = memory.status === "active";
  if (tie?.presence !== "present") return inUse && memory.team ? "not in this checkout" : undefined;
  if (!memory.team) return "unshared here";
  if (!inUse) return "hidden here";
  return isEditedHere(app, memory, tie) ? "edited here" : "shared";
}
