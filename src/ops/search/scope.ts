import { GLOBAL_OWNER, type Kind, KINDS, type Shelf } from "../../base/passage";
import { filledShelves } from "../../store/catalog";
import { shelfOfKey } from "../../store/shelves";
import type { App } from "../app";
import { noteShelves } from "../notes/refresh";

/** What lies within the current project's wall, with the global memories. It reads no note. */
export async function projectShelves(
  app: App,
  kinds: readonly Kind[] = KINDS,
  knownNoteShelves?: Shelf[],
): Promise<Shelf[]> {
  const shelves: Shelf[] = [
    { kind: "sessions", ownerId: app.project.rowId },
    { kind: "memories", ownerId: app.project.rowId },
    { kind: "memories", ownerId: GLOBAL_OWNER },
    ...(kinds.includes("notes") ? (knownNoteShelves ?? (await noteShelves(app))) : []),
  ];
  return shelves.filter((shelf) => kinds.includes(shelf.kind));
}

export function allShelves(app: App, kinds: readonly Kind[] = KINDS): Shelf[] {
  return filledShelves(app.db)
    .map(shelfOfKey)
    .filter((shelf) => kinds.includes(shelf.kind));
}
