/** What the model really sees of a project's notes, and what is amiss in them. It changes no note. */
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";

import { isInside } from "../../base/files";
import { estimateTokens } from "../../base/tokens";
import { nearDuplicates } from "../../markdown/duplicates";
import { linkResolver, linksOf } from "../../markdown/links";
import { MEMORY_INDEX, splitAtLoadLimit } from "../../markdown/memory-index";
import { namedFiles } from "../../markdown/named-files";
import type { App } from "../app";
import { render } from "../injections/deliver";
import { fileDrift } from "../injections/drift";
import { currentHistory } from "../injections/history";
import { findNoteFolders, noteKeeper } from "./folders";
import { keptNotes, oncePerNotes } from "./kept";
import { type Listing, listNotes, type Skipped } from "./listing";
import type { LoadedNote } from "./load";
import { notesMap } from "./map";

export interface Pointer {
  note: string;
  line: number;
  target: string;
}

export interface IndexCheck {
  /** False where the folder is not the one that the client loads its index from. */
  loadedByClient: boolean;
  lines: number;
  loadedLines: number;
  loadedTokens: number;
  /** The lines past the client's limit. */
  unloaded: string[];
  /** The notes that only those lines point to. */
  unloadedNotes: string[];
}

/** Notes go by their names within the folder. */
export interface FolderCheck {
  path: string;
  notes: number;
  tokens: number;
  index?: IndexCheck;
  /** Nothing points to these. Empty in a folder with no index. */
  orphans: string[];
  deadLinks: (Pointer & { wiki: boolean })[];
  /** Files of the project that a note names and that are not there. */
  missingFiles: (Pointer & { renamedTo?: string })[];
  duplicates: { notes: string[]; likeness: number }[];
  invalidFrontMatter: string[];
}

export interface NotesCheck {
  folders: FolderCheck[];
  mapTokens: number;
  skipped: Skipped[];
}

export async function checkNotes(app: App): Promise<NotesCheck> {
  const { folders, skipped } = await findNoteFolders(app);
  const listings = folders.map(listNotes);
  if (folders.length > 0) currentHistory(app, "patient");
  const { offer } = await notesMap(app, (await noteKeeper()).name);
  return {
    folders: listings.map((listing) => checkFolder(app, listing)),
    mapTokens: offer ? estimateTokens(render(offer)) : 0,
    skipped: [...skipped, ...listings.flatMap((listing) => listing.skipped)],
  };
}

/** All that depends on the notes' text alone. */
const study = oncePerNotes((notes) => {
  const resolveLink = linkResolver(notes);
  return {
    links: notes.flatMap((note) =>
      linksOf(note).map((link) => ({ ...link, note, to: resolveLink(note.name, link) })),
    ),
    named: notes.flatMap((note) => namedFiles(note).map((file) => ({ ...file, note }))),
    alike: nearDuplicates(notes),
    tokens: notes.reduce((sum, note) => sum + estimateTokens(note.unmasked), 0),
  };
});

function checkFolder(app: App, listing: Listing): FolderCheck {
  const notes = keptNotes(app, listing);
  const { links, named, alike, tokens } = study(notes);
  const inward = Map.groupBy(
    links.filter(({ note, to }) => to !== undefined && to !== note.name),
    ({ to }) => to!,
  );
  const index = notes.find(({ name }) => name === MEMORY_INDEX);
  const exists = (note: LoadedNote, target: string): boolean =>
    [resolve(dirname(note.file.path), target), join(app.place.folder, target)].some((path) =>
      existsSync(path),
    );

  function checkIndex(index: LoadedNote): IndexCheck {
    const { loaded, unloaded } = splitAtLoadLimit(index.unmasked);
    const isUnloaded = (link: (typeof links)[number]): boolean =>
      link.note === index && link.line > loaded.length;
    return {
      loadedByClient: listing.folder.loadedBy !== undefined,
      lines: loaded.length + unloaded.length,
      loadedLines: loaded.length,
      loadedTokens: estimateTokens(loaded.join("\n")),
      unloaded:
        unloaded.length > 0
          ? index.body
              .trimEnd()
              .split("\n")
              .slice(Math.max(0, loaded.length + 1 - index.bodyLine))
          : [],
      unloadedNotes: [...inward].filter(([, from]) => from.every(isUnloaded)).map(([name]) => name),
    };
  }

  return {
    path: listing.folder.path,
    notes: notes.length,
    tokens,
    index: index && checkIndex(index),
    orphans: index
      ? notes.filter((note) => note !== index && !inward.has(note.name)).map(({ name }) => name)
      : [],
    deadLinks: links
      .filter(({ kind, to, note, target }) => kind !== "mention" && to === undefined && !exists(note, target))
      .map(({ kind, note, line, target }) => ({ note: note.name, line, target, wiki: kind === "wiki" })),
    missingFiles: named.flatMap(({ note, path, line }) => {
      if (exists(note, path)) return [];
      // History also knows of a bare name, and of a folder that went as a whole.
      const [drift] = fileDrift(app, path, note.file.modifiedAtMs);
      if (drift ? drift.change === "changed" : !isProjectPath(app, path)) return [];
      const renamedTo = drift?.change === "renamed" ? drift.to : undefined;
      return [{ note: note.name, line, target: path, renamedTo }];
    }),
    duplicates: alike.map((pair) => ({
      notes: pair.notes.map(({ name }) => name),
      likeness: Number(pair.likeness.toFixed(2)),
    })),
    invalidFrontMatter: notes.filter((note) => note.frontMatter === "invalid").map(({ name }) => name),
  };
}

/** Notes also name other projects' files, so a path counts only if it starts in a folder that this one has. */
function isProjectPath(app: App, path: string): boolean {
  const { folder } = app.place;
  if (isAbsolute(path)) return isInside(folder, path);
  const [first = "", ...rest] = path.split("/");
  return rest.length > 0 && first !== ".." && existsSync(join(folder, first));
}
