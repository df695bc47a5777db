export interface FileChange {
  path: string;
  /** The path is gone after this commit. */
  removed: boolean;
  renamedTo?: string;
}

export interface Commit {
  hash: string;
  /** When it was written, which a rebase leaves as it was. */
  atMs: number;
  changes: FileChange[];
  /** The subject is for a commit whose hash has changed since, or was never seen. */
  reverts?: { hash?: string; subject?: string };
}

/** The way from one head of a repository to another. */
export interface HistoryStep {
  /** Newest first. */
  gained: Commit[];
  /** Hashes of the commits that the earlier head had and this one has not. */
  lost: string[];
}
