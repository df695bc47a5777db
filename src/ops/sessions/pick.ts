import { UserError } from "../../base/errors";
import type { Session } from "../../base/turn";
import { oneLine } from "../../base/wording";
import { readHead } from "../../git/repository";
import { sessionsToResume } from "../../store/session-lists";
import { sessionsByPrefix } from "../../store/sessions";
import type { App } from "../app";

/** The session that work here would carry on from, even if it is still running. */
export function latestSession(app: App): Session | undefined {
  const { folder, repository } = app.place;
  const branch = repository && readHead(repository).branch;
  return sessionsToResume(app.db, { projectRowId: app.project.rowId, folder, branch }, 1)[0];
}

/** The session that an id or its start names, else the latest. Only `all` looks past the current project. */
export function pickSession(app: App, prefix?: string, all = false): Session {
  if (!prefix?.trim()) {
    const latest = latestSession(app);
    if (latest) return latest;
    throw new UserError(`No session of ${app.project.name} is stored yet.`, {
      remedy: "Run `keepsake sync` to read past transcripts, or run this in the project's folder.",
    });
  }

  const typed = prefix.trim();
  const everywhere = [...new Set([typed, typed.toLowerCase()])].flatMap((start) =>
    sessionsByPrefix(app.db, start),
  );
  const found = everywhere.filter(({ projectRowId }) => all || projectRowId === app.project.rowId);
  const only = found.length === 1 ? found[0] : found.find(({ id }) => id === typed);
  if (only) return only;

  const shown = JSON.stringify(oneLine(typed, 60));
  if (found.length > 1) {
    throw new UserError(`${found.length} sessions start with ${shown}.`, {
      remedy: `Give more of the id: ${found
        .slice(0, 3)
        .map(({ id }) => id)
        .join(", ")}.`,
    });
  }
  throw new UserError(`No session${all ? "" : ` of ${app.project.name}`} starts with ${shown}.`, {
    remedy:
      everywhere.length > 0 ? "It belongs to another project; add --all." : "`keepsake sessions` lists them.",
  });
}
