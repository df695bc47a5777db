import type { Redacted } from "./redacted";

export const KINDS = ["sessions", "notes", "memories"] as const;
export type Kind = (typeof KINDS)[number];

/** The owner of global memories. */
export const GLOBAL_OWNER = 0;

/** The unit that a search is narrowed to: one project's sessions or memories, or one folder's notes. */
export interface Shelf {
  kind: Kind;
  /** The row id of the project, or of the note folder. */
  ownerId: number;
}

/** What a text is within its source. Ranking weighs roles differently, and embeds only some. */
export type Role =
  "prompt" | "reply" | "plan" | "summary" | "report" | "command" | "error" | "commit" | "title" | "body";

/** A text of any length, which the index cuts into passages. */
export interface Indexable {
  shelf: Shelf;
  /** The row id of the session, note or memory. */
  sourceId: number;
  role: Role;
  text: Redacted;
  atMs: number;
  turnId?: number;
  /** What the text stands under: a note's heading or a memory's title. */
  heading?: Redacted;
  /** The line of a note that the text starts on, from 1. */
  line?: number;
}

export interface Passage extends Indexable {
  id: number;
}

/** Plain data, because it may travel to the worker. Every filter applies before the cut. */
export interface FindRequest {
  query: string;
  shelves: Shelf[];
  limit: number;
  sinceMs?: number;
  untilMs?: number;
  /** For a kind that is named, only these sources count. */
  only?: Partial<Record<Kind, number[]>>;
  except?: Partial<Record<Kind, number[]>>;
  /** At most this many matches of one session, note or memory. */
  perSource?: number;
  /** Gives each match its evidence, and leaves out bare commands, which tell a reader nothing. */
  withEvidence?: boolean;
  /** Lets no related word stand in for one of the query's. */
  literal?: boolean;
}

/** A short passage of a session comes with as much of the exchange around it as fits. */
export interface Match extends Passage {
  /** From 0 to about 1, comparable within one search. */
  score: number;
  /** Likeness in meaning to the query; absent when the search went by words alone. */
  cosine?: number;
  evidence?: Evidence;
}

/** How strongly a match's source bears on the query. Unlike a score, it means the same in every search. */
export interface Evidence {
  /** How many telling words the query has. */
  size: number;
  /** How many of them the source holds and its best passages have together, each counted by its rarity. */
  amount: number;
  /** The share of them that the source holds, the rarer counting for more. */
  share: number;
  /** The mean over the source's best passages, where they have vectors and the model can read the query. */
  cosine?: number;
}

export interface Found {
  /** Best first. */
  matches: Match[];
  /** How much of what was searched has vectors. */
  meaning: "all" | "some" | "none";
}

/** Gives a unit vector, or nothing where there is no model. */
export type Embedder = (text: string) => Promise<Float32Array | undefined>;
