-- The store's own facts, projects, and the sessions that were captured in them.
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- The vector file carries this, and is rebuilt when it differs.
INSERT INTO facts VALUES ('store_id', lower(hex(randomblob(16))));

CREATE TABLE projects (
  row_id INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  root TEXT NOT NULL,
  root_commit TEXT,
  remote TEXT
) STRICT;

CREATE TABLE project_folders (
  path TEXT PRIMARY KEY,
  project_row_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
  -- Of the repository that was there, so that another one at the same path is noticed.
  stamp TEXT
) STRICT, WITHOUT ROWID;

CREATE TABLE sessions (
  row_id INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  agent TEXT NOT NULL,
  project_row_id INTEGER NOT NULL REFERENCES projects,
  folder TEXT NOT NULL,
  branch TEXT,
  title TEXT,
  started_at_ms INTEGER NOT NULL,
  active_at_ms INTEGER NOT NULL,
  -- 0 until a turn is stored; such a session is never listed.
  last_turn_id INTEGER NOT NULL DEFAULT 0,
  prompt_count INTEGER NOT NULL DEFAULT 0,
  edit_count INTEGER NOT NULL DEFAULT 0,
  scripted INTEGER NOT NULL DEFAULT 0,
  pid INTEGER,
  ended_at_ms INTEGER,
  cleared INTEGER NOT NULL DEFAULT 0,
  -- Something said in it was paused, private or forgotten, so the agent's summaries of it are dropped.
  withheld INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX sessions_by_project ON sessions (project_row_id, active_at_ms);

CREATE TABLE turns (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  session_row_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  kind TEXT NOT NULL,
  at_ms INTEGER NOT NULL,
  outcome TEXT,
  rewound INTEGER NOT NULL DEFAULT 0,
  branch TEXT,
  follows TEXT,
  text TEXT NOT NULL,
  detail TEXT
) STRICT;
CREATE INDEX turns_by_session ON turns (session_row_id);
CREATE INDEX turns_by_follows ON turns (session_row_id, follows) WHERE follows IS NOT NULL;
-- An edit's text is its file's path, relative to the session's folder when it lies inside.
CREATE INDEX edits_by_path ON turns (text, session_row_id) WHERE kind = 'edit';

-- A fork copies records from another session. They are stored once, and listed here for the other.
CREATE TABLE shared_turns (
  session_row_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
  PRIMARY KEY (session_row_id, turn_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX shared_turns_by_turn ON shared_turns (turn_id);

-- Keyed by session, because an agent may move the file. A transcript without a row is read from the start.
CREATE TABLE read_cursors (
  session_id TEXT PRIMARY KEY,
  position TEXT NOT NULL,
  -- The transcript's stamp when it was last read to its end.
  stamp TEXT,
  bad_lines INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

-- The one index over sessions, notes and memories.

-- Ids are never reused, because vectors live in another file and name passages by id.
CREATE TABLE passages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  shelf INTEGER NOT NULL,
  source_id INTEGER NOT NULL,
  turn_id INTEGER,
  role INTEGER NOT NULL,
  at_ms INTEGER NOT NULL,
  term_count INTEGER NOT NULL,
  line INTEGER,
  heading TEXT,
  text TEXT NOT NULL
) STRICT;

-- Holds all that ranking needs to know of a shelf, so that it reads no text.
CREATE INDEX passages_by_shelf ON passages (shelf, id, source_id, role, term_count, at_ms);
CREATE INDEX passages_by_source ON passages (source_id, turn_id, shelf);
CREATE INDEX passages_by_turn ON passages (turn_id) WHERE turn_id IS NOT NULL;

-- Tells a process that keeps a shelf in memory when adding the new passages is not enough.
CREATE TABLE shelf_removals (
  shelf INTEGER PRIMARY KEY,
  removals INTEGER NOT NULL
) STRICT;

-- Terms arrive already stemmed and start with their shelf, so one project never reads another's postings.
CREATE VIRTUAL TABLE passage_terms USING fts5 (terms, content = '', contentless_delete = 1, tokenize = 'ascii');
CREATE VIRTUAL TABLE passage_postings USING fts5vocab (passage_terms, instance);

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

-- What hooks put into agents' contexts, and what they need in order to choose it.

-- A context is a session, or one of its subagents. The prompt behind an injection is not kept here.
CREATE TABLE injections (
  id INTEGER PRIMARY KEY,
  project_row_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
  session_id TEXT NOT NULL,
  subagent_id TEXT NOT NULL,
  -- A hash of the hook's payload, by which a second copy of the same hook knows that it is one.
  event TEXT NOT NULL,
  at_ms INTEGER NOT NULL,
  -- An offer's kind, or 'notice' for a line that only the user saw.
  kind TEXT NOT NULL,
  -- 0 once the context has been compacted or cleared.
  live INTEGER NOT NULL DEFAULT 1,
  tokens INTEGER NOT NULL,
  -- A JSON array.
  keys TEXT NOT NULL,
  summary TEXT NOT NULL,
  reason TEXT NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX injections_by_context ON injections (session_id, subagent_id);

-- Transcripts of sessions that have not been seen to end. A client that is killed calls no more hooks.
CREATE TABLE open_transcripts (
  session_row_id INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  path TEXT
) STRICT;

-- Hits that were rated not useful. A subject is a turn's id or a hash, which outlast a new index.
CREATE TABLE unwanted_hits (
  project_row_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
  subject TEXT NOT NULL,
  PRIMARY KEY (subject, project_row_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX failed_commands ON turns (session_row_id) WHERE kind = 'command' AND outcome = 'failed';

-- Sentences in which the user gave an order. Those that ask the same share a group.
CREATE TABLE directives (
  turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
  group_id INTEGER NOT NULL,
  text TEXT NOT NULL,
  vector BLOB NOT NULL
) STRICT;
CREATE INDEX directives_by_turn ON directives (turn_id);
CREATE INDEX directives_by_group ON directives (group_id);

-- The groups that span enough sessions to be suggested as a memory: 'new', 'told', 'accepted' or 'dismissed'.
CREATE TABLE suggestions (group_id INTEGER PRIMARY KEY, state TEXT NOT NULL) STRICT;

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
