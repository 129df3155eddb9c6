-- A session knows its agent, and each agent keeps its own kind of bookmark.

ALTER TABLE sessions ADD COLUMN agent TEXT NOT NULL DEFAULT 'claude';

ALTER TABLE bookmarks ADD COLUMN agent_mark TEXT NOT NULL DEFAULT '';
UPDATE bookmarks SET agent_mark = mark;

UPDATE turns SET stage = 'forgotten' WHERE stage = 'settled' AND marks LIKE '%"erased":true%';
