export interface Project {
  /** The store's own number. */
  rowId: number;
  /** Permanent; paths are only its aliases. */
  id: string;
  name: string;
  /** The folder where it was last seen: a repository's main worktree, or the launch folder. */
  root: string;
}

/** What tells one repository from another, wherever it is cloned. */
export interface Fingerprint {
  rootCommit?: string;
  /** Host and path, without protocol or credentials. */
  remote?: string;
}
