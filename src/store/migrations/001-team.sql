-- Team memory, and the folders that were exported to. Nothing here holds a memory's text.

-- The projects where the user has turned sharing on.
CREATE TABLE team_projects (
  project_row_id INTEGER PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
  -- The checkout that was used last, which the store follows.
  worktree TEXT NOT NULL,
  -- Of the folder's files, when they were last read.
  stamp TEXT NOT NULL,
  -- JSON: the files that could not be used then.
  problems TEXT NOT NULL
) STRICT;

-- Ties a memory to its file, and says how both stood when they were last in step.
CREATE TABLE team_files (
  memory_row_id INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
  uuid TEXT NOT NULL,
  name TEXT NOT NULL,
  stamp TEXT NOT NULL,
  hash TEXT NOT NULL,
  version INTEGER NOT NULL,
  mine INTEGER NOT NULL,
  presence TEXT NOT NULL
) STRICT;

-- So that `forget` can name the copies. The kind is 'markdown' or 'backup'.
CREATE TABLE export_folders (
  path TEXT NOT NULL,
  kind TEXT NOT NULL,
  PRIMARY KEY (kind, path)
) STRICT, WITHOUT ROWID;

-- Hashes of what a project goes by on any machine. They outlive it, so that it stays forgotten.
CREATE TABLE project_keys (
  key TEXT NOT NULL,
  project_id TEXT NOT NULL,
  PRIMARY KEY (key, project_id)
) STRICT, WITHOUT ROWID;

-- JSON: a memory's fields with their clocks, and its versions' ids, as of the last export or import.
CREATE TABLE memory_clocks (
  memory_row_id INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
  clocks TEXT NOT NULL
) STRICT;
