/**
 * The files of a backup folder. Each is named after its content and never edited, and an export only adds what
 * the folder lacks. So two machines cannot overwrite each other, and git finds nothing to conflict over.
 */
import * as z from "zod";

import { LIMITS } from "../../base/limits";
import { AUTHORS } from "../../base/memory";
import { OUTCOMES, TURN_KINDS } from "../../base/turn";

export const FORMAT_VERSION = 1;
export const MARKER_FILE = "keepsake-backup.json";

const Time = z.int().min(0).max(8e15);
const Id = z.string().regex(/^[^\s\p{Cc}]{1,200}$/u);
const Keys = z.array(Id).max(1000);
const Line = z.string().max(4096);

export const Marker = z.object({ format: z.int() });

/** `projects/HASH.json`: one machine's description of a project. */
export const ProjectFile = z.object({
  id: Id,
  name: Line,
  rootCommit: Id.optional(),
  remote: Line.optional(),
  /** Only where there is no commit to go by. It starts with `~` when it lies in the home folder. */
  path: Line.optional(),
  keys: Keys,
});
export type ProjectFile = z.output<typeof ProjectFile>;

/** `sessions/ID/NUMBER-HASH.jsonl` has this on its first line, and then a turn on each. */
export const PartHeader = z.object({
  session: Id,
  agent: z.string().regex(/^[\w-]{1,40}$/),
  project: Id,
  title: Line.optional(),
  scripted: z.boolean(),
  withheld: z.boolean(),
  /** The sessions that it was forked from, which must be read first to stay the owners of their turns. */
  forkOf: z.array(Id).max(1000).optional(),
  turns: z.int().min(0),
});
export type PartHeader = z.output<typeof PartHeader>;

export const TurnLine = z.object({
  key: z.string().min(1).max(1000),
  kind: z.enum(TURN_KINDS),
  atMs: Time,
  outcome: z.enum(OUTCOMES).optional(),
  branch: Line.optional(),
  follows: Line.optional(),
  text: z.string(),
  detail: z.string().optional(),
});

const Names = z.array(Line).max(1000);

const VersionEntry = z.object({
  id: Id,
  /** The version that it replaced. */
  parent: Id.optional(),
  atMs: Time,
  author: z.enum(AUTHORS),
  title: Line,
  aliases: Names,
  tags: Names,
  // A merge may have joined several.
  content: z.string().max(16 * LIMITS.memoryChars),
});
export type VersionEntry = z.output<typeof VersionEntry>;

/** A clock and a value. Of two, the one with the later clock holds. */
const Field = z.tuple([Time, z.union([Line, z.number(), z.boolean(), z.null()])]);
export type Field = z.output<typeof Field>;

/** `memories/UUID/HASH.json`: the versions and fields that one export added. */
export const MemoryFile = z.object({
  memory: z.guid().lowercase(),
  fields: z.record(Line, Field),
  versions: z.array(VersionEntry),
});
export type MemoryFile = z.output<typeof MemoryFile>;

/** A stretch of time that was forgotten: in the project with any of these keys, or without them, in all. */
const HoldEntry = z.object({
  id: Id,
  keys: Keys.optional(),
  fromMs: Time,
  toMs: Time,
});
export type HoldEntry = z.output<typeof HoldEntry>;

/** `forgotten/HASH.json`: ids and times, never text. */
export const ForgottenFile = z.object({ ids: z.array(z.string().max(1000)), holds: z.array(HoldEntry) });

export function digest(text: string): string {
  return Bun.SHA256.hash(text, "hex").slice(0, 20);
}
