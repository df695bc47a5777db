/** A hit that was rated not useful is no longer injected. Search still finds it. */
import { UserError } from "../../base/errors";
import type { Memory } from "../../base/memory";
import type { Passage } from "../../base/passage";
import { write } from "../../store/database";
import { loadPassages } from "../../store/passages";
import { isUnwanted, setUnwanted } from "../../store/unwanted-hits";
import { type App, requireWritable } from "../app";

export function isHitId(id: string): boolean {
  return /^p\d{1,15}$/.test(id);
}

/** Rating it useful takes that back. In a session it covers the whole turn. */
export function rateHit(app: App, id: string, useful: boolean): void {
  requireWritable(app);
  const [passage] = loadPassages(app.db, [Number(id.slice(1))]);
  const { kind, ownerId } = passage?.shelf ?? {};
  if (!passage || kind === "memories" || (kind === "sessions" && ownerId !== app.project.rowId)) {
    throw new UserError(`This project has no hit ${id}.`, {
      remedy: "`keepsake why` and `keepsake search` show the ids. Name a memory by its title.",
    });
  }
  const { rowId } = app.project;
  write(app.db, () => setUnwanted(app.db, rowId, subjectOf(passage), !useful));
}

export function isUnwantedHit(app: App, passage: Passage): boolean {
  return isUnwanted(app.db, app.project.rowId, subjectOf(passage));
}

export function isUnwantedTurn(app: App, turnId: number): boolean {
  return isUnwanted(app.db, app.project.rowId, turnSubject(turnId));
}

export function isUnwantedMemory(memory: Memory): boolean {
  return memory.notUsefulCount > memory.usefulCount;
}

/** Notes are indexed anew after each edit, so only their words identify a passage. */
export function subjectOf({ turnId, heading, text }: Passage): string {
  return turnId ? turnSubject(turnId) : `text:${Bun.hash(`${heading ?? ""}\n${text}`).toString(36)}`;
}

function turnSubject(turnId: number): string {
  return `turn:${turnId}`;
}
