-- The log. The tables start empty, because its leaves need a key and random
-- secrets. The registry fills them from the history when it is next opened.

-- One row: the state of the tree, and the number of entries that it covers.
CREATE TABLE log_head (
    origin  TEXT   NOT NULL,
    size    BIGINT NOT NULL,
    root    BYTEA  NOT NULL,
    entries BIGINT NOT NULL
);

-- The tree, in chunks of up to 16 leaves or hashes.
CREATE TABLE log_chunks (
    level  BIGINT NOT NULL,
    number BIGINT NOT NULL,
    data   BYTEA  NOT NULL,
    PRIMARY KEY (level, number)
);

-- For each record and claim: its secrets, and the entries that answer for it.
-- An erased record has no secret. A seq of 0 means that there is no such entry.
CREATE TABLE log_subjects (
    kind            TEXT   NOT NULL,
    id              TEXT   NOT NULL,
    secret          BYTEA,
    salt_key        BYTEA  NOT NULL,
    version_seq     BIGINT NOT NULL,
    version_leaf    BIGINT NOT NULL,
    version_row     BYTEA,
    revocation_seq  BIGINT NOT NULL,
    revocation_leaf BIGINT NOT NULL,
    revocation_row  BYTEA,
    PRIMARY KEY (kind, id)
) -- SQLite only: WITHOUT ROWID
;

-- The logs that the operator has given up.
CREATE TABLE log_endings (
    seq      BIGINT NOT NULL PRIMARY KEY,
    origin   TEXT   NOT NULL,
    ended_at TEXT   NOT NULL,
    reason   TEXT   NOT NULL
);

-- Each witness's last few cosignatures. witness is its verifier key.
CREATE TABLE log_cosignatures (
    witness TEXT   NOT NULL,
    size    BIGINT NOT NULL,
    root    BYTEA  NOT NULL,
    line    BYTEA  NOT NULL,
    PRIMARY KEY (witness, size)
);
