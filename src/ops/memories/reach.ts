/** Which memories a caller sees, and which one a title or id means. */
import { UserError } from "../../base/errors";
import { type Caller, type Memory, nameKey, shortId } from "../../base/memory";
import { nearestName } from "../../base/nearest";
import { GLOBAL_OWNER } from "../../base/passage";
import { oneLine } from "../../base/wording";
import {
  hiddenMemories,
  memoriesByIdPrefix,
  memoryByName,
  memoryOwners,
  nameKeysOf,
} from "../../store/memories";
import { projectByRowId } from "../../store/projects";
import type { App } from "../app";

/** This project and the global memories, or with `all`, every project. */
export function visibleOwners(app: App, all: boolean = false): number[] {
  const own = [app.project.rowId, GLOBAL_OWNER];
  return all ? [...new Set([...own, ...memoryOwners(app.db)])] : own;
}

export function mayCross(app: App, caller: Caller): boolean {
  return caller === "person" || app.settings["privacy.model_sees_all_projects"];
}

export function requireCrossing(app: App, caller: Caller): void {
  if (mayCross(app, caller)) return;
  throw new UserError("Other projects are closed to the model.", {
    remedy: "Try again without `all`. The user can open them with privacy.model_sees_all_projects.",
  });
}

export function closedToModel(file: string): UserError {
  return new UserError(`${file} belongs to another project, which is closed to the model.`, {
    remedy: "Ask the user to run the keepsake command themselves.",
  });
}

/** Where a new memory goes. */
export function ownerFor(app: App, global: boolean | undefined): number {
  return (global ?? app.settings["memorize.global"]) ? GLOBAL_OWNER : app.project.rowId;
}

/** `global`, or the project's name. */
export function ownerName(app: App, ownerId: number): string {
  return ownerId === GLOBAL_OWNER ? "global" : projectByRowId(app.db, ownerId).name;
}

/** By title or alias, this project's before a global one; then by id, which alone reaches another project. */
export function findMemory(app: App, reference: string, caller: Caller = "person"): Memory | undefined {
  const owners = visibleOwners(app);
  // A title was redacted when it was stored.
  const name = app.redact(reference);
  return (
    owners.map((ownerId) => memoryByName(app.db, ownerId, name)).find(Boolean) ??
    findById(app, reference, mayCross(app, caller)) ??
    hiddenMemories(app.db, owners).find((memory) => nameKey(memory.title) === nameKey(name))
  );
}

export function findById(app: App, prefix: string, all: boolean): Memory | undefined {
  if (!/^[\da-f][\da-f-]{3,35}$/i.test(prefix)) return undefined;
  const found = memoriesByIdPrefix(app.db, prefix.toLowerCase()).filter(
    (memory) => all || visibleOwners(app).includes(memory.ownerId),
  );
  if (found.length <= 1) return found[0];
  throw new UserError(`More than one memory has an id that starts with ${prefix}.`, {
    remedy: `Give more of it: ${found.map((memory) => memory.id).join(", ")}.`,
  });
}

/** Of any status. */
export function requireMemory(app: App, reference: string, caller: Caller = "person"): Memory {
  const memory = findMemory(app, reference, caller);
  if (memory) return memory;
  const nearest = nearestName(reference, nameKeysOf(app.db, visibleOwners(app)));
  throw new UserError(
    `No memory here has the title, alias or id ${JSON.stringify(oneLine(reference, 80))}.`,
    {
      remedy: nearest
        ? `Did you mean ${JSON.stringify(nearest)}?`
        : "Look it up with `recall`, and use its id.",
    },
  );
}

export function requireActive(app: App, reference: string, caller: Caller = "person"): Memory {
  const memory = requireMemory(app, reference, caller);
  if (memory.status === "active") return memory;
  throw new UserError(`The memory ${shortId(memory)} is ${memory.status}.`, {
    remedy: `Bring it back first: keepsake archive --restore ${shortId(memory)}`,
  });
}
