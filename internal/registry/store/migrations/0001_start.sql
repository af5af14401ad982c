-- One text serves SQLite and PostgreSQL. Signed text is kept as bytes, which
-- neither database rewrites. Times that are compared are Unix seconds.

-- The history. Rows are only ever added, and seq has no gaps.
CREATE TABLE entries (
    seq        BIGINT NOT NULL PRIMARY KEY,
    kind       TEXT   NOT NULL,
    id         TEXT   NOT NULL,
    claim_hash TEXT,
    link       TEXT   NOT NULL,
    not_before BIGINT NOT NULL,
    not_after  BIGINT NOT NULL,
    rank       BIGINT NOT NULL,
    stored_at  BIGINT NOT NULL,
    answer     BYTEA  NOT NULL,
    private    BYTEA
);
CREATE INDEX entries_by_id ON entries (kind, id, seq);
CREATE INDEX entries_by_claim ON entries (claim_hash, rank, seq) WHERE claim_hash IS NOT NULL;

-- Public halves only.
CREATE TABLE signing_keys (
    seq         BIGINT  NOT NULL PRIMARY KEY,
    key_id      TEXT    NOT NULL UNIQUE,
    purpose     TEXT    NOT NULL,
    public_key  TEXT    NOT NULL,
    created_at  TEXT    NOT NULL,
    retired_at  TEXT,
    endorsed_by TEXT    NOT NULL,
    endorsement TEXT    NOT NULL,
    disowned    BOOLEAN NOT NULL
);
CREATE UNIQUE INDEX one_active_key ON signing_keys (purpose) WHERE retired_at IS NULL;

CREATE TABLE api_keys (
    hash       TEXT   NOT NULL PRIMARY KEY,
    id         TEXT   NOT NULL UNIQUE,
    name       TEXT   NOT NULL,
    role       TEXT   NOT NULL,
    rate_limit BIGINT NOT NULL,
    created_at TEXT   NOT NULL,
    revoked_at TEXT
);

CREATE TABLE issuances (
    api_key_id   TEXT  NOT NULL,
    key_hash     TEXT  NOT NULL,
    request_hash TEXT  NOT NULL,
    receipt      BYTEA NOT NULL,
    PRIMARY KEY (api_key_id, key_hash)
);

-- One row, written together with the first keys.
CREATE TABLE registry (
    demo BOOLEAN NOT NULL
);
