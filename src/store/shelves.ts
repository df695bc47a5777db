/** A shelf as one number, which keys passages, terms and vectors alike. */
import { type Kind, KINDS, type Shelf } from "../base/passage";

export const SHELVES_PER_OWNER = 4;

export function kindCode(kind: Kind): number {
  return KINDS.indexOf(kind);
}

export function shelfKey(shelf: Shelf): number {
  return shelf.ownerId * SHELVES_PER_OWNER + kindCode(shelf.kind);
}

export function shelfOfKey(key: number): Shelf {
  return { kind: KINDS[key % SHELVES_PER_OWNER]!, ownerId: Math.floor(key / SHELVES_PER_OWNER) };
}

export function termPrefix(key: number): string {
  return `${key}x`;
}
