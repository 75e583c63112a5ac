-- One row for each run of tests, or each import. The blobs are described in store/packing.rs.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    origin TEXT NOT NULL,
    tree TEXT NOT NULL,
    commit_id TEXT,
    dirty INTEGER NOT NULL,
    whole INTEGER NOT NULL,
    recipe INTEGER NOT NULL,
    arguments TEXT NOT NULL,
    recorded_at INTEGER NOT NULL,
    tests INTEGER NOT NULL,
    failed INTEGER NOT NULL
) STRICT;
CREATE INDEX runs_by_tree ON runs (tree);

CREATE TABLE tests (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT;
CREATE TABLE results (run INTEGER PRIMARY KEY REFERENCES runs, packed BLOB NOT NULL) STRICT;
CREATE TABLE coverage (run INTEGER PRIMARY KEY REFERENCES runs, packed BLOB NOT NULL) STRICT;
CREATE TABLE footprints (run INTEGER PRIMARY KEY REFERENCES runs, packed BLOB NOT NULL) STRICT;

-- `position` counts the run's results from zero. `frames` is a JSON list of [path, line].
CREATE TABLE failures (
    run INTEGER NOT NULL REFERENCES runs,
    position INTEGER NOT NULL,
    message TEXT NOT NULL,
    trace TEXT NOT NULL,
    frames TEXT NOT NULL,
    PRIMARY KEY (run, position)
) STRICT;

-- The files that a run was imported from, by the XXH3-128 of their bytes.
CREATE TABLE reports (digest TEXT NOT NULL, run INTEGER NOT NULL REFERENCES runs, PRIMARY KEY (digest, run)) STRICT;
