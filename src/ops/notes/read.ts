/** Reads the current project's notes from their files. No path that a caller gives is ever opened. */
import { UserError } from "../../base/errors";
import type { Redacted } from "../../base/redacted";
import { linkResolver, linksOf } from "../../markdown/links";
import type { App } from "../app";
import { findNoteFolders } from "./folders";
import { keptNotes, oncePerNotes } from "./kept";
import { listNotes, type Skipped } from "./listing";
import { type LoadedNote, loadNotes } from "./load";

export interface NoteSummary {
  path: string;
  /** Its path within its folder. */
  name: string;
  title?: Redacted;
  description?: Redacted;
  headings: string[];
  modifiedAtMs: number;
}

export interface NoteText extends NoteSummary {
  /** Markdown, without the front matter. */
  body: Redacted;
  /** The line of the file that the body starts on. */
  bodyLine: number;
}

export interface NoteGraph {
  notes: NoteSummary[];
  /** By the notes' paths. */
  links: { from: string; to: string }[];
}

/** `wanted` is a note's path, or its name within its folder. */
export async function readNote(app: App, wanted: string): Promise<NoteText> {
  const files = (await findNoteFolders(app)).folders.flatMap((folder) => listNotes(folder).files);
  const file = files.find(({ path, name }) => path === wanted || name === wanted);
  const skipped: Skipped[] = [];
  const [note] = loadNotes(file ? [file] : [], app.redact, skipped);
  if (note) return { ...summarise(note), body: note.body, bodyLine: note.bodyLine };
  const why = skipped[0]?.reason ?? "this project has no such note";
  throw new UserError(`${wanted} cannot be shown: ${why}.`, { remedy: "`keepsake map` lists the notes." });
}

export async function noteGraph(app: App): Promise<NoteGraph> {
  const graphs = (await findNoteFolders(app)).folders.map((folder) =>
    graphOf(keptNotes(app, listNotes(folder))),
  );
  return { notes: graphs.flatMap(({ notes }) => notes), links: graphs.flatMap(({ links }) => links) };
}

const graphOf = oncePerNotes((notes): NoteGraph => {
  const pathByName = new Map(notes.map(({ name, file }) => [name, file.path]));
  const resolve = linkResolver(notes);
  const links = notes.flatMap((note) =>
    [...new Set(linksOf(note).map((link) => resolve(note.name, link)))].flatMap((name) =>
      name === undefined || name === note.name ? [] : { from: note.file.path, to: pathByName.get(name)! },
    ),
  );
  return { notes: notes.map(summarise), links };
});

function summarise({ file, name, title, description, sections }: LoadedNote): NoteSummary {
  const headings = sections.flatMap((section) => section.heading ?? []);
  return { path: file.path, name, title, description, headings, modifiedAtMs: file.modifiedAtMs };
}
