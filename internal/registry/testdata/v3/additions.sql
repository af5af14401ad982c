BEGIN TRANSACTION;
CREATE TABLE links (
    token    TEXT NOT NULL PRIMARY KEY,
    kind     TEXT NOT NULL,
    id       TEXT NOT NULL,
    base_url TEXT NOT NULL,
    UNIQUE (kind, id)
);
INSERT INTO "links" VALUES('NUG67Q62TYIIEL6YIUPIKVXMAH','credential','demo-welding','https://college.example/verify');
CREATE TABLE name_checks (
    credential_id  TEXT   NOT NULL PRIMARY KEY,
    checks         BIGINT NOT NULL,
    version_seq    BIGINT NOT NULL,
    wrong_guesses  BIGINT NOT NULL,
    first_wrong_at BIGINT NOT NULL
);
INSERT INTO "name_checks" VALUES('demo-first-aid',2,2,2,1798519418);
INSERT INTO "name_checks" VALUES('demo-welding',2,1,1,1798519424);
INSERT INTO "schema_versions" VALUES(3);
COMMIT;
