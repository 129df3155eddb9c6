-- Times are microseconds since 1970. Lines that start with a database's name apply to it alone.

CREATE TABLE meta (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) $KEYED;

CREATE TABLE projects (
  id $SERIAL,
  org_id BIGINT NOT NULL,
  name TEXT NOT NULL,
  seq BIGINT NOT NULL DEFAULT 0,
  forgotten_at BIGINT NOT NULL DEFAULT 0,
  indexed_count BIGINT NOT NULL DEFAULT 0,
  indexed_bytes BIGINT NOT NULL DEFAULT 0,
  indexed_num_sum BIGINT NOT NULL DEFAULT 0,
  indexed_last BIGINT NOT NULL DEFAULT 0,
  UNIQUE (org_id, name)
);

CREATE TABLE aliases (
  org_id BIGINT NOT NULL,
  alias TEXT NOT NULL,
  project_id BIGINT NOT NULL,
  PRIMARY KEY (org_id, alias)
) $KEYED;

-- The long columns come last, so that reading the others need not follow overflow pages.
CREATE TABLE memories (
  num $SERIAL,
  id TEXT NOT NULL UNIQUE,
  project_id BIGINT NOT NULL,
  seq BIGINT NOT NULL,
  type TEXT NOT NULL,
  trigger_name TEXT NOT NULL,
  status TEXT NOT NULL,
  importance DOUBLE PRECISION NOT NULL,
  pinned BOOLEAN NOT NULL,
  vouched BOOLEAN NOT NULL,
  reinforced INTEGER NOT NULL,
  helpful INTEGER NOT NULL,
  unhelpful INTEGER NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  stored_at BIGINT NOT NULL DEFAULT 0,
  superseded_by TEXT NOT NULL,
  source_kind TEXT NOT NULL,
  source_ref TEXT NOT NULL,
  turn_id TEXT NOT NULL,
  origin TEXT NOT NULL,
  author TEXT NOT NULL,
  branch TEXT NOT NULL,
  signature TEXT NOT NULL,
  content_hash TEXT NOT NULL,
  tags TEXT NOT NULL,
  files TEXT NOT NULL,
  anchors TEXT NOT NULL,
  title TEXT NOT NULL,
  gist TEXT NOT NULL,
  reason TEXT NOT NULL,
  metadata TEXT NOT NULL,
  terms TEXT NOT NULL,
  content TEXT NOT NULL
);
CREATE INDEX memories_by_time ON memories (project_id, created_at);
CREATE INDEX memories_by_worth ON memories (project_id, pinned, importance, created_at)
  WHERE status = 'active' OR status = 'draft' AND type <> 'pattern';
-- Every row has a type: the condition keeps the index to the queries that ask for it, which count and page without reading rows.
-- PostgreSQL limits the size of an index's entries, and tags have no such limit.
sqlite: CREATE INDEX memories_by_kind ON memories (project_id, status, type, created_at, num, pinned, tags) WHERE type <> '';
postgres: CREATE INDEX memories_by_kind ON memories (project_id, status, type, created_at, num, pinned) WHERE type <> '';
CREATE INDEX memories_by_seq ON memories (project_id, seq);
CREATE INDEX memories_by_hash ON memories (content_hash);
CREATE INDEX memories_by_source ON memories (source_ref, turn_id);
CREATE INDEX memories_by_successor ON memories (superseded_by) WHERE superseded_by <> '';

-- FTS5 merges its segments in pairs, because each one is another seek for every term looked up.
sqlite: CREATE VIRTUAL TABLE search USING fts5(tokens, content='', tokenize="ascii tokenchars '_+#-'", detail=none, columnsize=0);
sqlite: INSERT INTO search (search, rank) VALUES ('secure-delete', 1);
sqlite: INSERT INTO search (search, rank) VALUES ('automerge', 2);
postgres: CREATE TABLE search (token TEXT COLLATE "C" NOT NULL, num BIGINT NOT NULL, PRIMARY KEY (token, num));

CREATE TABLE revisions (
  num $SERIAL,
  memory_id TEXT NOT NULL,
  at BIGINT NOT NULL,
  action TEXT NOT NULL,
  actor TEXT NOT NULL,
  step TEXT NOT NULL,
  previous TEXT NOT NULL
);
CREATE INDEX revisions_by_memory ON revisions (memory_id);

CREATE TABLE reinforcements (
  source TEXT NOT NULL,
  memory_id TEXT NOT NULL,
  repeat_id TEXT NOT NULL,
  gain DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (memory_id, source)
) $KEYED;
CREATE INDEX reinforcements_by_repeat ON reinforcements (repeat_id);

CREATE TABLE tombstones (
  id TEXT PRIMARY KEY,
  project_id BIGINT NOT NULL,
  seq BIGINT NOT NULL,
  at BIGINT NOT NULL,
  content_hash TEXT NOT NULL
) $KEYED;
CREATE INDEX tombstones_by_hash ON tombstones (content_hash);

CREATE TABLE fixes (
  id TEXT PRIMARY KEY,
  project_id BIGINT NOT NULL,
  session_id TEXT NOT NULL,
  turn_id TEXT NOT NULL,
  memory_id TEXT NOT NULL,
  signature TEXT NOT NULL,
  at BIGINT NOT NULL,
  problem TEXT NOT NULL,
  remedy TEXT NOT NULL,
  files TEXT NOT NULL
);
CREATE INDEX fixes_by_signature ON fixes (project_id, signature);
CREATE INDEX fixes_by_session ON fixes (session_id);

CREATE TABLE injections (
  num $SERIAL,
  project_id BIGINT NOT NULL,
  session_id TEXT NOT NULL,
  agent_id TEXT NOT NULL,
  memory_id TEXT NOT NULL,
  kind TEXT NOT NULL,
  chars INTEGER NOT NULL,
  at BIGINT NOT NULL
);
CREATE INDEX injections_by_session ON injections (session_id);
CREATE INDEX injections_by_memory ON injections (memory_id);

CREATE TABLE sessions (
  id TEXT PRIMARY KEY,
  project_id BIGINT NOT NULL,
  state TEXT NOT NULL,
  started_at BIGINT NOT NULL,
  ended_at BIGINT NOT NULL,
  active_at BIGINT NOT NULL,
  summary TEXT NOT NULL,
  marks TEXT NOT NULL
) $KEYED;
CREATE INDEX sessions_by_time ON sessions (project_id, started_at);
CREATE INDEX sessions_open ON sessions (active_at) WHERE state = 'open';

CREATE TABLE turns (
  id TEXT PRIMARY KEY,
  session_id TEXT NOT NULL,
  project_id BIGINT NOT NULL,
  line_key TEXT NOT NULL,
  alias TEXT NOT NULL,
  stage TEXT NOT NULL,
  started_at BIGINT NOT NULL,
  branch TEXT NOT NULL,
  gist TEXT NOT NULL,
  marks TEXT NOT NULL,
  detail TEXT NOT NULL,
  pending TEXT NOT NULL
);
CREATE UNIQUE INDEX turns_by_key ON turns (line_key) WHERE line_key <> '';
CREATE INDEX turns_by_session ON turns (session_id, started_at);
CREATE INDEX turns_on_branch ON turns (project_id, branch, started_at) WHERE gist <> '';
CREATE INDEX turns_with_gist ON turns (project_id, started_at) WHERE gist <> '';

CREATE TABLE launches (
  session_id TEXT NOT NULL,
  ref TEXT NOT NULL,
  turn_id TEXT NOT NULL,
  PRIMARY KEY (session_id, ref)
) $KEYED;

CREATE TABLE events (
  session_id TEXT NOT NULL,
  content_hash TEXT NOT NULL,
  id TEXT NOT NULL,
  tool TEXT NOT NULL,
  type TEXT NOT NULL,
  activity TEXT NOT NULL,
  outcome TEXT NOT NULL,
  summary TEXT NOT NULL,
  PRIMARY KEY (session_id, content_hash)
) $KEYED;

CREATE TABLE occurrences (
  num $SERIAL,
  session_id TEXT NOT NULL,
  call_id TEXT NOT NULL,
  project_id BIGINT NOT NULL,
  turn_id TEXT NOT NULL,
  event_id TEXT NOT NULL,
  at BIGINT NOT NULL,
  ord BIGINT NOT NULL,
  stored_at BIGINT NOT NULL,
  tool TEXT NOT NULL,
  type TEXT NOT NULL,
  activity TEXT NOT NULL,
  outcome TEXT NOT NULL,
  signature TEXT NOT NULL,
  summary TEXT NOT NULL,
  detail TEXT NOT NULL,
  UNIQUE (session_id, call_id)
);
CREATE INDEX occurrences_by_turn ON occurrences (turn_id);

CREATE TABLE private_tokens (
  project_id BIGINT NOT NULL,
  session_id TEXT NOT NULL,
  digest BIGINT NOT NULL,
  PRIMARY KEY (project_id, session_id, digest)
) $KEYED;

CREATE TABLE bookmarks (
  journal TEXT PRIMARY KEY,
  mark TEXT NOT NULL
) $KEYED;
