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
