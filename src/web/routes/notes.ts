import { isAbsolute, normalize } from "node:path";

import * as z from "zod";

import { nameKey } from "../../base/memory";
import { estimateTokens } from "../../base/tokens";
import { linkResolver } from "../../markdown/links";
import { stemOf } from "../../markdown/note";
import { render } from "../../ops/injections/deliver";
import { checkNotes } from "../../ops/notes/check";
import { noteKeeper } from "../../ops/notes/folders";
import { notesMap } from "../../ops/notes/map";
import { noteGraph, type NoteSummary, readNote } from "../../ops/notes/read";
import { type FindNote, renderMarkdown } from "../markdown";
import { NoInput, Paged, pageOf, route } from "../route";

export const noteRoutes = {
  "GET /notes": route(Paged.extend({ filter: z.string().default("") }), async (app, input) => {
    const wanted = nameKey(input.filter);
    const notes = (await noteGraph(app)).notes
      .filter(
        ({ name, title, description }) =>
          !wanted || nameKey([name, title, description].join(" ")).includes(wanted),
      )
      .sort((a, b) => b.modifiedAtMs - a.modifiedAtMs);
    return pageOf(notes.map(toListed), input);
  }),

  "GET /note": route(z.object({ path: z.string().min(1) }), async (app, input) => {
    const [note, { notes, links }] = await Promise.all([
      readNote(app, isAbsolute(input.path) ? normalize(input.path) : input.path),
      noteGraph(app),
    ]);
    const linking = new Set(links.filter(({ to }) => to === note.path).map(({ from }) => from));
    return {
      ...toListed(note),
      html: renderMarkdown(note.body, noteFinder(note, notes)),
      linkedFrom: notes.filter(({ path }) => linking.has(path)).map(toListed),
    };
  }),

  "GET /notes/map": route(NoInput, async (app) => {
    const { offer, folders } = await notesMap(app, (await noteKeeper()).name);
    const text = offer ? render(offer) : "";
    return { text, tokens: estimateTokens(text), folders, injected: app.settings["inject.map"] };
  }),

  "GET /notes/check": route(NoInput, checkNotes),
};

function toListed({
  path,
  name,
  title,
  description,
  modifiedAtMs,
}: NoteSummary): Omit<NoteSummary, "headings" | "title"> & { title: string } {
  return { path, name, title: title ?? stemOf(name), description, modifiedAtMs };
}

/** Links stay within a note's folder. */
function noteFinder(from: NoteSummary, notes: readonly NoteSummary[]): FindNote {
  const folderOf = ({ path, name }: NoteSummary): string => path.slice(0, -name.length);
  const neighbours = notes.filter((note) => folderOf(note) === folderOf(from));
  const pathsByName = new Map(neighbours.map(({ name, path }) => [name, path]));
  const resolve = linkResolver(neighbours);
  return (link) => pathsByName.get(resolve(from.name, { ...link, line: 0 }) ?? "");
}
