/** Fills a scratch store with something to show: the most recent real project, else the sample. */
import { join } from "node:path";

import { agentNames } from "../../agents/registry";
import { rememberedConfigFolders, saveConfigFolders } from "../../base/config-folders";
import { OWNER_ONLY_FILE, readTextIfPresent, writeAtomically } from "../../base/files";
import type { Paths } from "../../base/paths";
import { SETTINGS_FILE } from "../../base/settings";
import { type App, appAt } from "../app";
import type { Progress } from "../catch-up";
import { latestSession } from "../sessions/pick";
import { findTranscripts, readTranscripts } from "../sessions/read-transcripts";
import { SAMPLE_NAME, SAMPLE_NOTES } from "./sample/knowledge";
import { SAMPLE_SESSIONS } from "./sample/sessions";
import { storeSampleSessions } from "./sample/store-sessions";
import { groupByProject } from "./survey";

const TRANSCRIPTS_SURVEYED = 200;
/** More would keep the user waiting for the embedding. */
const SESSIONS_READ = 6;

/** What the user has excluded, paused, masked or forgotten stays out of the demo too. */
export function copyPrivacy(from: Paths, to: Paths): void {
  const files = (paths: Paths): string[] => [join(paths.home, SETTINGS_FILE), paths.holds, paths.tombstones];
  for (const [index, source] of files(from).entries()) {
    const text = readTextIfPresent(source);
    if (text !== undefined) writeAtomically(files(to)[index]!, text, OWNER_ONLY_FILE);
  }
  saveConfigFolders(to, rememberedConfigFolders(from));
}

/** Nothing when no project has a session that could be resumed. */
export async function readRecentProject(
  app: App,
  onProgress?: (progress: Progress) => void,
): Promise<App | undefined> {
  const recent = (await findTranscripts(app)).slice(0, TRANSCRIPTS_SURVEYED);
  for (const { root, sources } of groupByProject(recent)) {
    await readTranscripts(app, sources.slice(0, SESSIONS_READ), async (done, total) =>
      onProgress?.({ step: "transcripts", done, total }),
    );
    const there = appAt(app, root);
    const session = latestSession(there);
    if (session && !session.scripted) return there;
  }
  return undefined;
}

export function makeSampleProject(app: App, parentFolder: string): App {
  const root = join(parentFolder, SAMPLE_NAME);
  const edited = SAMPLE_SESSIONS.flatMap(({ steps }) => steps.filter(({ kind }) => kind === "edit"));
  for (const file of [SETTINGS_FILE, ...edited.map(({ text }) => text)])
    writeAtomically(join(root, file), "");
  for (const [name, text] of Object.entries(SAMPLE_NOTES))
    writeAtomically(join(root, ".context", "memory", name), text);
  const there = appAt(app, root);
  storeSampleSessions(there, agentNames()[0]!);
  return there;
}
