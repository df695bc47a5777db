import { join } from "node:path";

import * as z from "zod";

import { formatDay } from "../../base/dates";
import { UserError } from "../../base/errors";
import { type Caller, type Memory, shortId } from "../../base/memory";
import type { Passage } from "../../base/passage";
import { oneLine } from "../../base/wording";
import { memoryByRowId } from "../../store/memories";
import { noteById } from "../../store/notes";
import { loadPassages, passagesOfSource } from "../../store/passages";
import { sessionByRowId, sessionsByPrefix } from "../../store/sessions";
import { shelfKey } from "../../store/shelves";
import type { App } from "../app";
import { checkMemory } from "../injections/drift";
import { describe, type Described, labelsOf } from "../memories/describe";
import { findById, findMemory, requireCrossing } from "../memories/reach";
import { isOutdated } from "../notes/outdated";
import { readNote } from "../notes/read";
import { briefText } from "../sessions/brief";
import { pickSession } from "../sessions/pick";
import { projectShelves } from "./scope";
import { type ShownTurn, turnsAround } from "./turns-around";

/** What a model can take in one reply without crowding its context. */
const NOTE_CHARS = 12_000;

export const ShowInput = z.object({
  id: z.string().trim().min(1).max(4096).describe("The id of a hit, session or memory, or a note's name"),
  around: z.coerce
    .number()
    .int()
    .min(0)
    .max(50)
    .default(4)
    .describe("How many turns to show on each side of a hit"),
  all: z.boolean().default(false).describe("Look in every project"),
});

/** `text` is all of it as Markdown, ready to print. */
export type Shown = { text: string } & (
  | { kind: "turns"; session: string; turns: ShownTurn[] }
  | { kind: "brief"; session: string }
  | { kind: "memory"; memory: Described }
  | { kind: "note"; path: string; heading?: string; line?: number }
);

export async function show(
  app: App,
  input: z.output<typeof ShowInput>,
  caller: Caller = "person",
): Promise<Shown> {
  const { id, around, all } = input;
  if (all) requireCrossing(app, caller);
  if (/^p\d{1,15}$/i.test(id)) {
    const passage = await passageWithin(app, Number(id.slice(1)), all);
    if (passage.shelf.kind === "notes") return showSection(app, passage);
    if (passage.shelf.kind === "memories") return showMemory(app, memoryByRowId(app.db, passage.sourceId)!);
    const session = sessionByRowId(app.db, passage.sourceId)!;
    return { kind: "turns", session: session.id, ...turnsAround(app, session, passage, around) };
  }
  if (/\.(md|markdown)$/i.test(id) && !findMemory(app, id, caller)) {
    const { path, modifiedAtMs, description, body } = await readNote(app, id);
    return { kind: "note", path, text: noteText(path, modifiedAtMs, [description ?? "", body]) };
  }
  const memory = findById(app, id, all);
  const sessions = sessionsByPrefix(app.db, id).filter(
    (one) => all || one.projectRowId === app.project.rowId,
  );
  if (memory && sessions.length > 0) {
    throw new UserError(`Both a session and a memory have an id that starts with ${id}.`, {
      remedy: `Give more of it: ${sessions[0]!.id} or ${memory.id}.`,
    });
  }
  const named = memory ?? (sessions.length === 0 ? findMemory(app, id, caller) : undefined);
  if (named) return showMemory(app, named);
  if ([id, id.toLowerCase()].every((start) => sessionsByPrefix(app.db, start).length === 0)) {
    throw new UserError(`No session, memory or note here goes by ${JSON.stringify(oneLine(id, 60))}.`, {
      remedy: "Search for its id, or give a note's file name with its ending, such as .md.",
    });
  }
  const session = pickSession(app, id, all);
  return { kind: "brief", session: session.id, text: await briefText(app, session) };
}

async function passageWithin(app: App, id: number, all: boolean): Promise<Passage> {
  const [passage] = loadPassages(app.db, [id]);
  if (!passage) {
    throw new UserError(`There is no hit p${id}.`, {
      remedy: "Its text may have been edited or forgotten. Search again for a current id.",
    });
  }
  const shelves = all ? [passage.shelf] : await projectShelves(app, [passage.shelf.kind]);
  if (shelves.map(shelfKey).includes(shelfKey(passage.shelf))) return passage;
  throw new UserError(`The hit p${id} belongs to another project.`, { remedy: "Add --all to open it." });
}

function showMemory(app: App, stored: Memory): Shown {
  const memory = describe(app, stored);
  const facts = [
    memory.scope,
    formatDay(memory.updatedAtMs),
    ...labelsOf(memory),
    ...checkMemory(app, memory),
  ];
  const details = [
    memory.tags.length > 0 && `Tags: ${memory.tags.join(", ")}`,
    memory.aliases.length > 0 && `Also called: ${memory.aliases.join(", ")}`,
    memory.linked.length > 0 &&
      `Linked: ${memory.linked.map((other) => `${other.title} (${shortId(other)})`).join(", ")}`,
  ];
  const parts = [
    `# Memory ${shortId(memory)} (${facts.join(", ")}): ${memory.title}`,
    memory.content,
    details.filter(Boolean).join("\n"),
  ];
  return { kind: "memory", memory, text: parts.filter(Boolean).join("\n\n") };
}

/** A hit on a note's description opens the whole note. */
function showSection(app: App, hit: Passage): Shown {
  const note = noteById(app.db, hit.sourceId)!;
  const path = join(note.folder, note.name);
  if (isOutdated(app, hit)) {
    throw new UserError(`${path} was edited or deleted after the hit p${hit.id} was indexed.`, {
      remedy: "Read the file itself, or search again in its project.",
    });
  }
  const section = passagesOfSource(app.db, hit.shelf, hit.sourceId).filter(
    (passage) => hit.role === "title" || (passage.role === "body" && passage.heading === hit.heading),
  );
  // Of a very long section, show the part that the hit is in.
  const shown = section.slice(Math.max(0, section.findIndex(({ id }) => id === hit.id) - 6));
  const { heading, line } = shown[0]!;
  const texts = shown.map((passage) => passage.text);
  if (heading && !texts[0]!.includes(heading)) texts.unshift(`## ${heading}` as Passage["text"]);
  return {
    kind: "note",
    path,
    heading,
    line,
    text: noteText(line ? `${path}:${line}` : path, hit.atMs, texts),
  };
}

function noteText(place: string, atMs: number, parts: readonly string[]): string {
  const body = parts
    .map((part) => part.trim())
    .filter(Boolean)
    .join("\n\n");
  const fitted =
    body.length > NOTE_CHARS ? `${body.slice(0, NOTE_CHARS).toWellFormed()}\n[… the file has more]` : body;
  return `Note ${place} (${formatDay(atMs)})\n\n${fitted}`;
}
