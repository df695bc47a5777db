import type { FindRequest, Found, Kind } from "./passage";

export interface Hit {
  /** What `show` opens. */
  id: string;
  kind: Kind;
  text: string;
  score: number;
  date: string;
  atMs: number;
  /** Who said it. */
  who: string;
  /** The words of `text` that match the query. */
  words: string[];
  /** Reasons for caution, such as "rewound". */
  labels: string[];
  title?: string;
  /** The agent's full session id. */
  session?: string;
  branch?: string;
  path?: string;
  heading?: string;
  line?: number;
  /** Named only when it is not the current one. */
  project?: string;
}

/** Plain data, because it may travel to the worker. */
export interface GatherRequest extends Pick<
  FindRequest,
  "query" | "shelves" | "limit" | "sinceMs" | "untilMs"
> {
  cwd: string;
  projectRowId: number;
  all: boolean;
  tags: string[];
}

export interface Gathered {
  hits: Hit[];
  meaning: Found["meaning"];
}
