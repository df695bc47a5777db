/** For a door that lives long: what follows from a folder's text is worked out again only when that differs. */

import type { App } from "../app";
import { type Listing, type Skipped, stampOf } from "./listing";
import { type LoadedNote, loadNotes } from "./load";
import { rulesStamp } from "./rules";

const keptByFolder = new Map<string, { stamp: string; notes: LoadedNote[]; skipped: Skipped[] }>();

/** The same list for as long as no file and no redaction rule changes. Unreadable files are added to the listing's. */
export function keptNotes(app: App, listing: Listing): LoadedNote[] {
  const stamp = stampOf(listing, rulesStamp(app.settings));
  let kept = keptByFolder.get(listing.folder.path);
  if (kept?.stamp !== stamp) {
    const skipped: Skipped[] = [];
    kept = { stamp, skipped, notes: loadNotes(listing.files, app.redact, skipped) };
    keptByFolder.set(listing.folder.path, kept);
  }
  listing.skipped.push(...kept.skipped);
  return kept.notes;
}

/** Runs `derive` once for each list that `keptNotes` gives. */
export function oncePerNotes<Derived>(
  derive: (notes: LoadedNote[]) => Derived,
): (notes: LoadedNote[]) => Derived {
  const derived = new WeakMap<LoadedNote[], Derived>();
  return (notes) => derived.getOrInsertComputed(notes, derive);
}
