/** The map of a project's notes. It is drawn again whenever a file differs from when it was cached. */
import { errorCode } from "../../base/errors";
import type { Offer } from "../../base/offer";
import { BUILD } from "../../base/version";
import { write } from "../../store/database";
import { cachedMap, saveMap } from "../../store/note-maps";
import type { App } from "../app";
import { findNoteFolders } from "./folders";
import { listNotes, type Skipped, stampOf } from "./listing";
import { rulesStamp } from "./rules";

const INSTRUCTION =
  "These note files are not loaded. When one bears on your work, read it rather than guess. § marks a heading; words in brackets are key terms.";

export interface NotesMap {
  /** Absent where there is nothing to tell. */
  offer?: Offer;
  folders: string[];
  skipped: Skipped[];
}

export async function notesMap(app: App, agentName: string): Promise<NotesMap> {
  const found = await findNoteFolders(app);
  const listings = found.folders.map(listNotes);
  const folders = found.folders.map(({ path }) => path);
  const budgetBytes = app.settings["notes.map_chars"];
  const rules = `${BUILD}:${budgetBytes}:${rulesStamp(app.settings)}`;
  const key = JSON.stringify(found.folders.map(({ path, loadedBy }) => [path, loadedBy === agentName]));
  const stamp = Bun.hash(listings.map((listing) => stampOf(listing, rules)).join()).toString(36);

  let text = listings.every(({ files }) => files.length === 0) ? "" : cachedMap(app.db, key, stamp);
  if (text === undefined) {
    const [{ composeMap }, { mayStoreNotes }] = await Promise.all([
      import("./compose-map"),
      import("./refresh"),
    ]);
    const { map, complete } = composeMap(listings, agentName, budgetBytes, app.redact);
    // A map with unreadable notes is drawn each time, so that they are reported each time.
    if (complete && mayStoreNotes(app))
      cacheIfPossible(() => write(app.db, () => saveMap(app.db, key, stamp, map)));
    text = map;
  }
  const skipped = [...found.skipped, ...listings.flatMap((listing) => listing.skipped)];
  if (text === "") return { folders, skipped };
  const trouble = skipped.length > 0 ? ` (${skipped.length} skipped; see \`keepsake notes check\`)` : "";
  const offer: Offer = {
    kind: "map",
    text,
    instruction: INSTRUCTION,
    keys: [`map:${stamp}`],
    reason: `the notes in ${folders.join(" and ")}`,
    summary: `map of the notes${trouble}`,
  };
  return { offer, folders, skipped };
}

/** A busy, full or read-only store costs the next start some time, and this one nothing. */
function cacheIfPossible(save: () => void): void {
  try {
    save();
  } catch (error) {
    if (!errorCode(error)?.startsWith("SQLITE_")) throw error;
  }
}
