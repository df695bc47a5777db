-- Facts that were stored on purpose, every text that they ever had, and what `undo` needs.
CREATE TABLE memories (
  row_id INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  -- A project's row id, or 0 for a global memory.
  owner_id INTEGER NOT NULL,
  -- The row of memory_versions that is current.
  version INTEGER NOT NULL,
  status TEXT NOT NULL,
  pinned INTEGER NOT NULL,
  team INTEGER NOT NULL,
  author TEXT NOT NULL,
  created_at_ms INTEGER NOT NULL,
  updated_at_ms INTEGER NOT NULL,
  useful_count INTEGER NOT NULL,
  not_useful_count INTEGER NOT NULL,
  recall_count INTEGER NOT NULL,
  recalled_at_ms INTEGER
) STRICT;
CREATE INDEX memories_by_owner ON memories (owner_id, status, updated_at_ms);
CREATE INDEX pinned_memories ON memories (owner_id) WHERE pinned;

-- The only place that holds a memory's text. Aliases and tags are JSON arrays.
CREATE TABLE memory_versions (
  memory_row_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  version INTEGER NOT NULL,
  at_ms INTEGER NOT NULL,
  author TEXT NOT NULL,
  title TEXT NOT NULL,
  aliases TEXT NOT NULL,
  tags TEXT NOT NULL,
  content TEXT NOT NULL,
  PRIMARY KEY (memory_row_id, version)
) STRICT;

CREATE TABLE memory_links (
  source_row_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  target_id TEXT NOT NULL,
  type TEXT NOT NULL,
  at_ms INTEGER NOT NULL,
  PRIMARY KEY (source_row_id, target_id, type)
) STRICT, WITHOUT ROWID;
CREATE INDEX memory_links_by_target ON memory_links (target_id);

-- The titles and aliases of active memories, folded for looking up.
CREATE TABLE memory_names (
  owner_id INTEGER NOT NULL,
  name_key TEXT NOT NULL,
  memory_row_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  PRIMARY KEY (owner_id, name_key)
) STRICT, WITHOUT ROWID;
CREATE INDEX memory_names_by_memory ON memory_names (memory_row_id);

-- The tags of active memories.
CREATE TABLE memory_tags (
  owner_id INTEGER NOT NULL,
  tag_key TEXT NOT NULL,
  memory_row_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  tag TEXT NOT NULL,
  PRIMARY KEY (owner_id, tag_key, memory_row_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX memory_tags_by_memory ON memory_tags (memory_row_id);

CREATE TABLE memory_changes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  action TEXT NOT NULL,
  at_ms INTEGER NOT NULL,
  caller TEXT NOT NULL,
  -- Where it was made: a bare `undo` takes back the last change made in the current project.
  project_row_id INTEGER NOT NULL,
  undone INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX memory_changes_by_project ON memory_changes (project_row_id);

CREATE TABLE changed_memories (
  change_id INTEGER NOT NULL REFERENCES memory_changes ON DELETE CASCADE,
  memory_row_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
  -- JSON of its state and version number, never of its text. NULL when the change created it.
  before TEXT,
  UNIQUE (change_id, memory_row_id)
) STRICT;
CREATE INDEX changed_memories_by_memory ON changed_memories (memory_row_id, change_id);
