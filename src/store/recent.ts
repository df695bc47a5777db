import type { Database } from "bun:sqlite";

/** A search of every project reads all shelves in turn, and gains nothing unless all of them fit. */
const REMEMBERED_SHELVES = 256;

/** Keeps a value for each of the shelves that a connection used last, until the value's version is out of date. */
export class Recent<Value> {
  readonly #shelves = new WeakMap<Database, Map<number, { version: number; value: Value }>>();

  get(db: Database, shelfKey: number, version: number): Value | undefined {
    const known = this.#shelves.get(db)?.get(shelfKey);
    return known?.version === version ? known.value : undefined;
  }

  set(db: Database, shelfKey: number, version: number, value: Value): void {
    const shelves = this.#shelves.get(db) ?? new Map();
    this.#shelves.set(db, shelves);
    shelves.delete(shelfKey);
    shelves.set(shelfKey, { version, value });
    if (shelves.size > REMEMBERED_SHELVES) shelves.delete(shelves.keys().next().value);
  }
}
