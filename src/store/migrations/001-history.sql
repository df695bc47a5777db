-- What git has said of each worktree's history, so that a hook runs it only after HEAD has moved.
CREATE TABLE histories (
  id INTEGER PRIMARY KEY,
  project_row_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
  worktree TEXT NOT NULL UNIQUE,
  -- The commit that the rows below lead up to.
  head TEXT,
  -- A head that git was too slow for in a hook, and that is left to catch up.
  slow_head TEXT,
  commits_read INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE file_changes (
  history_id INTEGER NOT NULL REFERENCES histories ON DELETE CASCADE,
  -- The path's last part, which is often all that a text gives.
  name TEXT NOT NULL,
  path TEXT NOT NULL,
  at_ms INTEGER NOT NULL,
  -- Its first 12 digits.
  hash TEXT NOT NULL,
  -- Rises from older commits to newer, which may share a second.
  place INTEGER NOT NULL,
  removed INTEGER NOT NULL,
  renamed_to TEXT,
  PRIMARY KEY (history_id, name, path, hash)
) STRICT, WITHOUT ROWID;

CREATE TABLE reverts (
  history_id INTEGER NOT NULL REFERENCES histories ON DELETE CASCADE,
  hash TEXT NOT NULL,
  at_ms INTEGER NOT NULL,
  reverted_hash TEXT,
  -- A checksum, because a subject may hold a secret.
  reverted_subject INTEGER,
  PRIMARY KEY (history_id, hash)
) STRICT, WITHOUT ROWID;
