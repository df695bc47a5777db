-- Notes belong to the user. These tables hold only what can be read from the files again.

-- Ids are never reused, because a folder's id names its shelf in the vector file.
CREATE TABLE note_folders (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  path TEXT NOT NULL UNIQUE,
  -- Of the listing that was last indexed in full.
  stamp TEXT,
  -- Of the user's redaction rules at that time.
  rules TEXT NOT NULL
) STRICT;

CREATE TABLE notes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  folder_id INTEGER NOT NULL REFERENCES note_folders,
  name TEXT NOT NULL,
  stamp TEXT NOT NULL,
  title TEXT,
  description TEXT,
  modified_at_ms INTEGER NOT NULL,
  UNIQUE (folder_id, name)
) STRICT;

-- The files that a note names, as it spells them, with the first line that does.
CREATE TABLE note_mentions (
  note_id INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
  path TEXT NOT NULL,
  line INTEGER NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (note_id, path)
) STRICT, WITHOUT ROWID;
CREATE INDEX note_mentions_by_path ON note_mentions (path);

-- The latest map for each reader and set of folders.
CREATE TABLE note_maps (
  key TEXT PRIMARY KEY,
  stamp TEXT NOT NULL,
  text TEXT NOT NULL
) STRICT;
