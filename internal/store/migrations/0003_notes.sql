-- A session knows its agent, and each agent keeps its own kind of bookmark.

ALTER TABLE sessions ADD COLUMN agent TEXT NOT NULL DEFAULT 'claude';

ALTER TABLE bookmarks ADD COLUMN agent_mark TEXT NOT NULL DEFAULT '';
UPDATE bookmarks SET agent_mark = mark;

UPDATE turns SET stage = 'forgotten' WHERE stage = 'settled' AND marks LIKE '%"erased":true%';

-- A memory is a note or a kept turn, and says whose words it is. A kept turn is 'unnoted' until notes have been looked for in it.
-- The defaults are right for captured turns, so that the bulk of a store is not rewritten.

ALTER TABLE memories ADD COLUMN form TEXT NOT NULL DEFAULT 'unnoted';
ALTER TABLE memories ADD COLUMN written_by TEXT NOT NULL DEFAULT 'reply';
ALTER TABLE memories ADD COLUMN agent TEXT NOT NULL DEFAULT 'claude';
ALTER TABLE memories ADD COLUMN kept_turn_id TEXT NOT NULL DEFAULT '';
ALTER TABLE memories ADD COLUMN cues TEXT NOT NULL DEFAULT '';
UPDATE memories SET agent = '' WHERE source_kind <> 'claude_code';
UPDATE memories SET form = CASE status WHEN 'active' THEN 'note' ELSE 'turn' END WHERE type IN ('pattern', 'solution', 'pitfall');
UPDATE memories SET form = 'note' WHERE form = 'unnoted' AND turn_id = '' AND gist = content AND length(content) <= 300 AND content NOT LIKE 'User: %';
UPDATE memories SET form = 'note', written_by = 'agent' WHERE source_kind IN ('manual', 'mcp');
UPDATE memories SET written_by = 'user' WHERE trigger_name = 'manual' AND vouched;
CREATE INDEX memories_by_kept_turn ON memories (kept_turn_id) WHERE kept_turn_id <> '';

-- The sessions that have ended and wait for the distiller.

CREATE TABLE distill_queue (
  session_id TEXT PRIMARY KEY,
  due_at BIGINT NOT NULL,
  failures BIGINT NOT NULL
) $KEYED;
-- Each field of a memory has a version. An erasure may be meant for this store alone, and a grant knows since when it lets its name write.

ALTER TABLE memories ADD COLUMN versions TEXT NOT NULL DEFAULT '';
ALTER TABLE copies ADD COLUMN allowed TEXT NOT NULL DEFAULT '';
ALTER TABLE tombstones ADD COLUMN kept_local BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE grants ADD COLUMN write_since BIGINT NOT NULL DEFAULT 0;

-- Since when a name has written a project, which outlasts a grant if another takes over from it.

CREATE TABLE write_starts (
  org_id BIGINT NOT NULL,
  name TEXT NOT NULL,
  project_id BIGINT NOT NULL,
  since BIGINT NOT NULL,
  PRIMARY KEY (org_id, name, project_id)
) $KEYED;

-- The brief reads only notes. Those of earlier sessions are made in the background.

DROP INDEX memories_by_worth;
CREATE INDEX notes_by_worth ON memories (project_id, pinned, importance, created_at)
  WHERE (status = 'active' AND (form <> 'turn' OR vouched) OR status IN ('active', 'draft') AND pinned);
CREATE INDEX notes_by_time ON memories (project_id, created_at)
  WHERE (status = 'active' AND (form <> 'turn' OR vouched) OR status IN ('active', 'draft') AND pinned);
INSERT INTO meta (name, value) SELECT 'notes_due', 'all' WHERE EXISTS (SELECT 1 FROM sessions) OR EXISTS (SELECT 1 FROM memories);

-- This kind of index holds hashes, so a tag may be of any length.
postgres: CREATE INDEX memories_by_tag ON memories USING gin (CAST(lower(tags) AS jsonb) jsonb_path_ops);
-- A secret that is replaced is credited to whoever replaced it. Where that has happened already, nobody knows who did.

ALTER TABLE secrets ADD COLUMN updated_by TEXT NOT NULL DEFAULT '';
UPDATE secrets SET updated_by = created_by WHERE updated_at = created_at;

-- Lists leave out the drafts that only count edits, unless a person has vouched for one.
DROP INDEX memories_by_kind;
sqlite: CREATE INDEX memories_by_kind ON memories (project_id, status, type, created_at, num, pinned, vouched, tags) WHERE type <> '';
postgres: CREATE INDEX memories_by_kind ON memories (project_id, status, type, created_at, num, pinned, vouched) WHERE type <> '';
