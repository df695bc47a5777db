import type { Redacted } from "./redacted";

export const LINK_TYPES = ["related", "supersedes", "derived_from"] as const;
export type LinkType = (typeof LINK_TYPES)[number];

/** Who asks for an operation. */
export type Caller = "person" | "model";

/** `imported` text came from a file that does not say who wrote it. */
export const AUTHORS = ["person", "model", "imported"] as const;
export type Author = (typeof AUTHORS)[number];

/** Only an `active` memory is found. The others keep their text and can be brought back. */
export const STATUSES = ["active", "archived", "merged", "undone"] as const;
export type MemoryStatus = (typeof STATUSES)[number];

/** What a version holds. */
export interface MemoryText<Text extends string = Redacted> {
  title: Text;
  content: Text;
  aliases: Text[];
  tags: Text[];
}

export interface Link {
  targetId: string;
  type: LinkType;
  atMs: number;
}

/** The rest of what an operation can change, and `undo` restores. */
export interface MemoryState {
  /** The project's row id, or `GLOBAL_OWNER`. */
  ownerId: number;
  status: MemoryStatus;
  pinned: boolean;
  /** It comes from a repository's committed folder. */
  team: boolean;
  author: Author;
  createdAtMs: number;
  /** Moves with every change but a rating. */
  updatedAtMs: number;
  usefulCount: number;
  notUsefulCount: number;
  /** Outgoing only. */
  links: Link[];
}

/** A memory as an operation wants it to be. */
export interface MemoryDraft extends MemoryText, MemoryState {
  /** A permanent UUID. */
  id: string;
  recallCount: number;
  recalledAtMs?: number;
}

export interface Memory extends MemoryDraft {
  rowId: number;
  /** Names the current text, so that an edit of another one can be refused. */
  version: number;
}

/** Titles, aliases and tags are the same in any case. */
export function nameKey(name: string): string {
  return name.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();
}

export function distinctNames<Name extends string>(names: readonly Name[]): Name[] {
  return [...Map.groupBy(names, nameKey).values()].map(([first]) => first!);
}

export function isSameText(one: MemoryText<string>, other: MemoryText<string>): boolean {
  return isSameWording(one, other) && Bun.deepEquals(one.tags, other.tags);
}

/** Whether the index would hold the same for both. */
export function isSameWording(one: MemoryText<string>, other: MemoryText<string>): boolean {
  return (
    one.title === other.title && one.content === other.content && Bun.deepEquals(one.aliases, other.aliases)
  );
}

/** A memory links to another once for each type, and never to itself. */
export function distinctLinks(sourceId: string, links: readonly Link[]): Link[] {
  const groups = Map.groupBy(links, (link) => `${link.targetId} ${link.type}`);
  return [...groups.keys()]
    .sort()
    .map((key) => groups.get(key)![0]!)
    .filter((link) => link.targetId !== sourceId);
}

export function shortId(memory: { id: string }): string {
  return memory.id.slice(0, 8);
}

/** Marks a shared memory wherever it is shown. */
export const TEAM_LABEL = "the team's";
