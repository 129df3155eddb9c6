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
