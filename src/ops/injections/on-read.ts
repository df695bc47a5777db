/** When a file is first read: what was tried in it and given up, and the memories and notes that name it. */
import { existsSync } from "node:fs";
import { basename, isAbsolute, join, resolve } from "node:path";

import { formatDay } from "../../base/dates";
import { realPath } from "../../base/files";
import { shortId } from "../../base/memory";
import type { Offer } from "../../base/offer";
import { GLOBAL_OWNER, type Shelf } from "../../base/passage";
import { shortSessionId } from "../../base/short-id";
import { counted, oneLine } from "../../base/wording";
import { fileWords } from "../../markdown/named-files";
import { termsOf } from "../../rank/terms";
import { deadEndsInFile } from "../../store/briefs";
import { historyAt, pathsEndingWith } from "../../store/history";
import { memoryByRowId, successorRowIds } from "../../store/memories";
import { loadPassages } from "../../store/passages";
import { firstPassageOfTurn, hasPassages, memoriesWithTerms, notePassageAt } from "../../store/recollection";
import { turnById } from "../../store/turns";
import type { App } from "../app";
import { notesNaming } from "../notes/naming";
import { isOutdated } from "../notes/outdated";
import { noteShelves } from "../notes/refresh";
import { pathWithin } from "../sessions/prepare-turn";
import { isUnwantedHit, isUnwantedMemory, isUnwantedTurn, subjectOf } from "./rate-hit";
import type { Standpoint } from "./standpoint";

const OF_EACH_KIND = 2;
const LINE_CHARS = 260;
const CANDIDATE_MEMORIES = 20;

interface Item {
  key: string;
  line: string;
}

export async function fileOffer(app: App, file: string, standpoint: Standpoint): Promise<Offer | undefined> {
  const given = resolve(app.cwd, file);
  const path = pathWithin(app.place.folder, existsSync(given) ? realPath(given) : given);
  if (isAbsolute(path) || standpoint.keys.has(fileKey(path))) return undefined;

  const fresh = (items: Item[]): Item[] =>
    items.filter(({ key }) => !standpoint.keys.has(key)).slice(0, OF_EACH_KIND);
  const tried = fresh(deadEndItems(app, path, standpoint));
  const memories = fresh(memoryItems(app, path));
  const notes = fresh(noteItems(app, await noteShelves(app), path));
  const items = [...tried, ...memories, ...notes];
  if (items.length === 0) return undefined;
  const found = [
    tried.length > 0 && counted(tried.length, "dead end"),
    memories.length > 0 && counted(memories.length, "memory", "memories"),
    notes.length > 0 && counted(notes.length, "note"),
  ].filter(Boolean);
  return {
    kind: "file",
    text: [`On ${path}:`, ...items.map(({ line }) => line)].join("\n"),
    keys: [fileKey(path), ...items.map(({ key }) => key)],
    reason: `${path} was read for the first time`,
    summary: `${found.join(", ")} on ${basename(path)}`,
  };
}

/** A key outlasts `forget`, so it holds no name. */
function fileKey(path: string): string {
  return `file:${Bun.hash(path).toString(36)}`;
}

function deadEndItems(app: App, path: string, { keys, session: running }: Standpoint): Item[] {
  const [last] = [...keys].filter((key) => key.startsWith("card:"));
  return deadEndsInFile(app.db, app.project.rowId, path).flatMap(({ session, deadEnd }) => {
    // A brief and the card's first session have given their dead ends.
    const told =
      session.id === running?.id || keys.has(`brief:${session.id}`) || last === `card:${session.id}`;
    if (told || isUnwantedTurn(app, deadEnd.turnId)) return [];
    const id = firstPassageOfTurn(app.db, deadEnd.turnId);
    const date = formatDay(turnById(app.db, deadEnd.turnId)?.atMs ?? session.activeAtMs);
    const line = `${id ? `[p${id}]` : "-"} ${date}, dead end in session ${shortSessionId(session.id)}: ${oneLine(deadEnd.text, LINE_CHARS)}`;
    return [{ key: `turn:${deadEnd.turnId}`, line }];
  });
}

function memoryItems(app: App, path: string): Item[] {
  const owners = [app.project.rowId, GLOBAL_OWNER];
  const shelves = owners.map((ownerId): Shelf => ({ kind: "memories", ownerId }));
  const terms = hasPassages(app.db, shelves) ? termsOf(basename(path)) : [];
  if (terms.length === 0) return [];
  return memoriesWithTerms(app.db, shelves, terms, CANDIDATE_MEMORIES).flatMap((rowId) => {
    const memory = memoryByRowId(app.db, rowId);
    if (!memory || isUnwantedMemory(memory) || successorRowIds(app.db, rowId, owners).length > 0) return [];
    const names = (text: string): boolean =>
      text.includes(`\`${path}\``) || fileWords(text).some((word) => isSpellingOf(app, path, word.path));
    const said = memory.content.split("\n").find(names) ?? (names(memory.title) ? memory.content : undefined);
    const source = `${memory.team ? "the team's " : ""}memory "${oneLine(memory.title, 60)}"`;
    const line = `[${shortId(memory)}] ${formatDay(memory.updatedAtMs)}, ${source}: ${oneLine(said ?? "", LINE_CHARS)}`;
    return said ? [{ key: `memory:${rowId}`, line }] : [];
  });
}

function noteItems(app: App, shelves: readonly Shelf[], path: string): Item[] {
  return notesNaming(app, shelves, join(app.place.folder, path)).flatMap((note) => {
    const file = join(note.folder, note.name);
    // An agent loads the index of its notes by itself.
    if (note.name === "MEMORY.md" || !(note.exact || isSpellingOf(app, path, note.path))) return [];
    const [passage] = loadPassages(app.db, [notePassageAt(app.db, note.folderId, note.id, note.line) ?? 0]);
    if (!passage || isOutdated(app, passage) || isUnwantedHit(app, passage)) return [];
    const line = `[p${passage.id}] ${formatDay(note.modifiedAtMs)}, note ${file}:${note.line}: ${oneLine(note.text, LINE_CHARS)}`;
    return [{ key: subjectOf(passage), line }];
  });
}

/** The end of a path names a file only when no other file that git knows ends the same way. */
function isSpellingOf(app: App, path: string, name: string): boolean {
  if (name === path || pathWithin(app.place.folder, name) === path) return true;
  if (!path.endsWith(`/${name}`) || existsSync(join(app.place.folder, name))) return false;
  const history = historyAt(app.db, app.place.folder);
  const others = history ? pathsEndingWith(app.db, history.id, name).filter((other) => other !== path) : [];
  return !others.some((other) => existsSync(join(app.place.folder, other)));
}
