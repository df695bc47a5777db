import { type Caller, type Memory, TEAM_LABEL } from "../../base/memory";
import { linkedMemories, type LinkedMemory } from "../../store/memories";
import type { App } from "../app";
import { ownerName, requireMemory, visibleOwners } from "./reach";

/** A memory with all that a door shows beside it. */
export interface Described extends Memory {
  /** `global`, or the project's name. */
  scope: string;
  /** In both directions, and only those on this side of the wall. */
  linked: LinkedMemory[];
}

export function describe(
  app: App,
  memory: Memory,
  owners: readonly number[] = visibleOwners(app),
): Described {
  const linked = linkedMemories(app.db, memory, [...owners, memory.ownerId]);
  return { ...memory, scope: ownerName(app, memory.ownerId), linked };
}

export function openMemory(app: App, reference: string, caller: Caller = "person"): Described {
  return describe(app, requireMemory(app, reference, caller));
}

/** The memories that supersede this one. */
export function successorsOf(memory: Described): LinkedMemory[] {
  return memory.linked.filter(({ type, direction }) => type === "supersedes" && direction === "in");
}

/** What a reader must know before relying on it. */
export function labelsOf(memory: Described): string[] {
  return [
    ...(memory.status === "active" ? [] : [memory.status]),
    ...successorsOf(memory).map(({ title }) => `superseded by "${title}"`),
    ...(memory.team ? [TEAM_LABEL] : []),
    ...(memory.notUsefulCount > memory.usefulCount ? ["rated not useful"] : []),
  ];
}
