/** The current project's notes and memories that name files which are gone. */
import { memoriesOf } from "../../../store/memories";
import type { App } from "../../app";
import { describeDrift, fileDrift } from "../../injections/drift";
import { checkNotes } from "../../notes/check";
import { type Finding, ok, warning } from "./check";

export async function checkKnowledge(app: App): Promise<Finding> {
  const { folders, skipped } = await checkNotes(app);
  const ofNotes = folders.flatMap(({ missingFiles }) =>
    missingFiles.map(({ note, line, target }) => `note ${note}:${line}: ${target} is gone`),
  );
  const ofMemories = memoriesOf(app.db, [app.project.rowId], ["active"]).flatMap((memory) =>
    fileDrift(app, memory.content, 0)
      .filter(({ change }) => change !== "changed")
      .map((drift) => `memory "${memory.title}": ${describeDrift(drift)}`),
  );
  const details = [...skipped.map(({ path, reason }) => `${path}: ${reason}`), ...ofNotes, ...ofMemories];
  if (details.length === 0) return ok(`No note or memory of ${app.project.name} names a file that is gone.`);
  const remedy = "Edit the note, or run `keepsake edit` on the memory.";
  return {
    ...warning(`Some notes or memories of ${app.project.name} are out of date or unreadable.`, remedy),
    details,
  };
}
