-- What a server needs beyond a personal store: organisations, tokens, grants and the vault.

CREATE TABLE orgs (
  id $SERIAL,
  name TEXT NOT NULL UNIQUE,
  thresholds TEXT NOT NULL DEFAULT ''
);
INSERT INTO orgs (name) VALUES ('default');

CREATE TABLE tokens (
  hash TEXT PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  org_id BIGINT NOT NULL,
  name TEXT NOT NULL,
  label TEXT NOT NULL,
  admin BOOLEAN NOT NULL,
  created_at BIGINT NOT NULL,
  revoked_at BIGINT NOT NULL
) $KEYED;

-- A grant belongs to all tokens of one name. Project 0 stands for every project of the organisation.
CREATE TABLE grants (
  org_id BIGINT NOT NULL,
  name TEXT NOT NULL,
  project_id BIGINT NOT NULL,
  can_read BOOLEAN NOT NULL,
  can_write BOOLEAN NOT NULL,
  PRIMARY KEY (org_id, name, project_id)
) $KEYED;

CREATE TABLE secrets (
  project_id BIGINT NOT NULL,
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  source_ref TEXT NOT NULL,
  created_by TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  key_id TEXT NOT NULL,
  sealed $BYTES NOT NULL,
  PRIMARY KEY (project_id, name)
);

CREATE TABLE reveals (
  num $SERIAL,
  project_id BIGINT NOT NULL,
  name TEXT NOT NULL,
  actor TEXT NOT NULL,
  token_id TEXT NOT NULL,
  at BIGINT NOT NULL
);
CREATE INDEX reveals_by_project ON reveals (project_id);

-- A browser's sign-in to the dashboard. Only its cookie, which is not stored, opens the sealed token.
CREATE TABLE sign_ins (
  hash TEXT PRIMARY KEY,
  expires_at BIGINT NOT NULL,
  sealed $BYTES NOT NULL
) $KEYED;

-- What syncing needs. A withdrawal stands where capture took a memory back; unlike a tombstone, it lets the memory return.
CREATE TABLE withdrawals (
  id TEXT PRIMARY KEY,
  project_id BIGINT NOT NULL,
  seq BIGINT NOT NULL
) $KEYED;
CREATE INDEX withdrawals_by_seq ON withdrawals (project_id, seq);
CREATE INDEX tombstones_by_seq ON tombstones (project_id, seq);

CREATE TABLE checkpoints (
  project_id BIGINT NOT NULL,
  seq BIGINT NOT NULL,
  nonce TEXT NOT NULL,
  PRIMARY KEY (project_id, seq)
) $KEYED;

CREATE TABLE remotes (
  name TEXT PRIMARY KEY,
  state TEXT NOT NULL
) $KEYED;

CREATE TABLE links (
  project_id BIGINT NOT NULL,
  remote TEXT NOT NULL,
  state TEXT NOT NULL,
  PRIMARY KEY (project_id, remote)
) $KEYED;

CREATE TABLE copies (
  remote TEXT NOT NULL,
  memory_id TEXT NOT NULL,
  seq BIGINT NOT NULL DEFAULT 0,
  shared BOOLEAN NOT NULL DEFAULT FALSE,
  base TEXT NOT NULL DEFAULT '',
  ref TEXT NOT NULL DEFAULT '',
  source TEXT NOT NULL DEFAULT '',
  ordinal INTEGER NOT NULL DEFAULT 0,
  refusals INTEGER NOT NULL DEFAULT 0,
  retry_at BIGINT NOT NULL DEFAULT 0,
  reason TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (remote, memory_id)
) $KEYED;
CREATE INDEX copies_by_source ON copies (remote, source) WHERE source <> '';

CREATE TABLE routed_turns (
  remote TEXT NOT NULL,
  turn_id TEXT NOT NULL,
  session_id TEXT NOT NULL,
  namespace TEXT NOT NULL,
  agent TEXT NOT NULL,
  sent TEXT NOT NULL DEFAULT '',
  finalized BOOLEAN NOT NULL DEFAULT FALSE,
  PRIMARY KEY (remote, turn_id)
) $KEYED;
CREATE INDEX routed_turns_by_session ON routed_turns (remote, session_id);
