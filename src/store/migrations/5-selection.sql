-- What the tests of a run depended on. The blob is described in store/usage.rs.
CREATE TABLE usage (run INTEGER PRIMARY KEY REFERENCES runs, packed BLOB NOT NULL) STRICT;

-- What `--affected` would have done in place of a run of all the tests. `missed` is a JSON list of
-- the tests that it would have left out, and that failed.
CREATE TABLE audits (
    id INTEGER PRIMARY KEY,
    recorded_at INTEGER NOT NULL,
    tests INTEGER NOT NULL,
    left_out INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    missed TEXT NOT NULL
) STRICT;

-- A test that gets the outcome which it has in the runner's own order only if this suite runs
-- whole and in that order.
CREATE TABLE order_dependences (
    test TEXT NOT NULL,
    suite TEXT NOT NULL,
    PRIMARY KEY (test, suite)
) STRICT, WITHOUT ROWID;

-- A difference that generated tests found in a commit, and that a person has called meant.
CREATE TABLE meant_differences (
    commit_id TEXT NOT NULL,
    patch_id INTEGER,
    difference TEXT NOT NULL
) STRICT;
