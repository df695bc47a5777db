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
