import type { Redact, Redacted } from "../../base/redacted";
import { counted } from "../../base/wording";
import { gistsOf } from "../../markdown/gist";
import { linkResolver, linksOf } from "../../markdown/links";
import { drawMap, type MapEntry } from "../../markdown/map";
import { MEMORY_INDEX, splitAtLoadLimit } from "../../markdown/memory-index";
import type { Listing } from "./listing";
import { type LoadedNote, loadNotes } from "./load";

/** Notes past this much text are mapped by name alone, which bounds a hook's time and memory. */
const READ_BYTES = 4 * 1024 * 1024;
/** About the least that a line with any detail takes beyond its name. */
const MIN_DETAIL_BYTES = 8;

/** `complete` is false when a file could not be read. It is then added to its listing's `skipped`. */
export function composeMap(
  listings: readonly Listing[],
  agentName: string,
  budgetBytes: number,
  redact: Redact,
): { map: Redacted; complete: boolean } {
  const files = listings.flatMap((listing) => listing.files);
  const namesOnly =
    files.reduce((sum, { name }) => sum + Buffer.byteLength(name) + MIN_DETAIL_BYTES, 0) > budgetBytes;
  let roomBytes = namesOnly ? 0 : READ_BYTES;
  let complete = true;

  const entries = listings.flatMap((listing, folderAt): MapEntry[] => {
    const toRead = listing.files.filter(
      (file) =>
        file.name === MEMORY_INDEX || (file.sizeBytes <= roomBytes && (roomBytes -= file.sizeBytes) >= 0),
    );
    const loaded = loadNotes(toRead, redact, listing.skipped);
    complete &&= loaded.length === toRead.length;
    const unreadable = new Set(listing.skipped.map(({ path }) => path));
    const index =
      listing.folder.loadedBy === agentName ? loaded.find(({ name }) => name === MEMORY_INDEX) : undefined;
    const { told, unloadedFrom } = readIndex(index, listing);
    const notes = loaded.filter((note) => note !== index);
    const gists = new Map(gistsOf(notes, told).map((gist, at) => [notes[at]!.name, gist]));
    if (unloadedFrom) {
      gists.set(MEMORY_INDEX, {
        description: `not loaded from line ${unloadedFrom} on`,
        headings: [],
        keywords: [],
      });
    }

    const shown = listing.files.filter(
      (file) => !unreadable.has(file.path) && (file !== index?.file || unloadedFrom),
    );
    const folder = `${counted(shown.length, "note")} in ${oneLine(redact(listing.folder.path))}:`;
    return shown.map((file) => ({
      folder,
      name: oneLine(redact(file.name)),
      gist: gists.get(file.name) ?? { description: "", headings: [], keywords: [] },
      // The index first, then the newest of what it has not told, with the main folder winning a tie.
      priority:
        file.name === MEMORY_INDEX ? Infinity : told.has(file.name) ? 0 : file.modifiedAtMs - folderAt,
    }));
  });
  const rest = (count: number): string =>
    `…and ${count} more. Find them with \`keepsake search --in notes WORDS\`, or list the folder.`;
  // Every part of it is cut from masked text.
  return { map: drawMap(entries, budgetBytes, rest) as Redacted, complete };
}

/** What the part of the index that the client loads says of each note. */
function readIndex(
  index: LoadedNote | undefined,
  listing: Listing,
): { told: Map<string, string>; unloadedFrom?: number } {
  const told = new Map<string, string>();
  if (!index) return { told };
  const { loaded, unloaded } = splitAtLoadLimit(index.unmasked);
  const resolve = linkResolver(listing.files);
  for (const link of linksOf(index)) {
    const name = resolve(index.name, link);
    const line = loaded[link.line - 1];
    if (name !== undefined && line !== undefined) told.set(name, `${told.get(name) ?? ""} ${line}`);
  }
  return { told, unloadedFrom: unloaded.length > 0 ? loaded.length + 1 : undefined };
}

/** A file's name may hold a line end. */
function oneLine(name: string): string {
  return name.replace(/[\r\n]/g, "?");
}
