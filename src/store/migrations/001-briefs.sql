-- Briefs can be made again from turns. They are kept so that a hook need only read one.
CREATE TABLE briefs (
  session_row_id INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  last_turn_id INTEGER NOT NULL,
  -- The build and the size that it was made with.
  recipe TEXT NOT NULL,
  -- The small parts come first, where they are read without the pages that the whole brief takes.
  dead_ends TEXT NOT NULL,
  gist TEXT NOT NULL,
  files TEXT NOT NULL,
  sections TEXT NOT NULL
) STRICT;

-- Where `save` has written, so that hand edits are noticed and `forget` reaches the files.
CREATE TABLE saved_folders (
  folder TEXT PRIMARY KEY,
  context_hash TEXT,
  context_session_id TEXT,
  -- The sessions that were written there, as a JSON array of ids.
  session_ids TEXT NOT NULL
) STRICT, WITHOUT ROWID;
