-- Each record's link, if it has one. The token is kept as it is, so that the link can be given out again.
-- base_url is the address with which that was last done.
CREATE TABLE links (
    token    TEXT NOT NULL PRIMARY KEY,
    kind     TEXT NOT NULL,
    id       TEXT NOT NULL,
    base_url TEXT NOT NULL,
    UNIQUE (kind, id)
);

-- How often a name was checked against a credential. No name is kept.
-- wrong_guesses counts the recent mismatches with the entry version_seq. The first came at first_wrong_at.
CREATE TABLE name_checks (
    credential_id  TEXT   NOT NULL PRIMARY KEY,
    checks         BIGINT NOT NULL,
    version_seq    BIGINT NOT NULL,
    wrong_guesses  BIGINT NOT NULL,
    first_wrong_at BIGINT NOT NULL
);
