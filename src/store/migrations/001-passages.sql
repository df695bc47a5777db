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
