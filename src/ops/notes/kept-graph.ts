/** For a door that lives long: the notes' graph, read again only when a file or a redaction rule differs. */

import type { App } from "../app";
import { findNoteFolders } from "./folders";
import { listNotes, stampOf } from "./listing";
import { type NoteGraph, noteGraph } from "./read";
import { rulesStamp } from "./rules";

const graphsByFolders = new Map<string, { stamp: string; graph: NoteGraph }>();

export async function keptNoteGraph(app: App): Promise<NoteGraph> {
  const { folders } = await findNoteFolders(app);
  const key = JSON.stringify(folders.map(({ path }) => path));
  const stamp = folders.map((folder) => stampOf(listNotes(folder), rulesStamp(app.settings))).join();
  const kept = graphsByFolders.get(key);
  if (kept?.stamp === stamp) return kept.graph;
  const graph = await noteGraph(app);
  graphsByFolders.set(key, { stamp, graph });
  return graph;
}
